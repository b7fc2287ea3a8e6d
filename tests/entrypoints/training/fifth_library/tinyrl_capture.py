"""An adapter and a trainer for a library that takes Gymnasium's batches as they are: a linear policy gradient."""

import torch

from isaaclab_capture import wrap_sensor_capture
from isaaclab_capture_entrypoints.trainers import BaseTrainer

wrap = wrap_sensor_capture


class Trainer(BaseTrainer):
    @staticmethod
    def defaults(images):
        return {"steps": 4, "learning_rate": 0.01}

    def __init__(self, env, settings, run):
        self.env, self.rollout_steps = env, settings["steps"]
        self.observation = env.reset(seed=run.seed)[0]["policy"]
        self.policy = torch.nn.Linear(self.observation.shape[1], 1, device=run.device)
        self.optimizer = torch.optim.SGD(self.policy.parameters(), settings["learning_rate"])

    def learn(self, iterations, after_iteration):
        for _ in range(iterations):
            self.optimizer.zero_grad()
            for _ in range(self.rollout_steps):
                choice = torch.distributions.Normal(self.policy(self.observation), 1.0)
                action = choice.sample()
                observation, reward, *_ = self.env.step(action)
                (-choice.log_prob(action)[:, 0] * reward).mean().backward()
                self.observation = observation["policy"]
            self.optimizer.step()
            after_iteration()

    def state(self):
        return {"policy": self.policy.state_dict(), "iteration": self.iteration}

    def restore(self, state):
        self.policy.load_state_dict(state["policy"])
        self.iteration = state["iteration"]
