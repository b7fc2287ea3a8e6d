"""A scripted robot with a trainer's logs beside it."""

from torch.utils.tensorboard import SummaryWriter

from tests.monitor.walker import Biped, walk

ITERATION = 25  # steps


def learn(folder, steps, scalars, robot=None, logs=".", **options):
    """After each iteration it logs `scalars(step)`, a dict by tag, and after every eighth it saves a checkpoint."""
    with SummaryWriter(folder / logs) as writer:

        def log(robot):
            if robot.steps % ITERATION == 0:
                for tag, value in scalars(robot.steps).items():
                    writer.add_scalar(tag, value, robot.steps // ITERATION)
            if robot.steps % (8 * ITERATION) == 0:
                (folder / f"model_{robot.steps // ITERATION}.pt").touch()

        return walk(robot or Biped(), folder, steps, log, **options)
