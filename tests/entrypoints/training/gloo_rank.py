"""One rank of `train --distributed` on a CPU, for torchrun. It saves its final parameters and its seed.

The libraries insist on NCCL and on a GPU for each rank. This gets them past that, and changes nothing else.
"""

import os
import sys

import torch

from isaaclab_capture.base.plugins import load_plugin
from isaaclab_capture_entrypoints import cli

output, *argv = sys.argv[1:]
library = argv[argv.index("--rl_library") + 1]

start_process_group = torch.distributed.init_process_group
torch.distributed.init_process_group = lambda backend, **options: start_process_group("gloo", **options)
torch.cuda.set_device = lambda device: None
trainer = load_plugin("trainer", library).Trainer
trainer.distributed_devices = ("cpu",)

if library == "rsl_rl":
    from rsl_rl.runners import OnPolicyRunner

    def configure(runner, original=OnPolicyRunner._configure_multi_gpu):
        runner.device = f"cuda:{os.environ['LOCAL_RANK']}"
        original(runner)
        runner.device = "cpu"

    OnPolicyRunner._configure_multi_gpu = configure
elif library == "rl_games":
    from rl_games.common.a2c_common import A2CBase

    A2CBase.device_name = property(lambda agent: "cpu", lambda agent, name: None)

parameters = []
step = torch.optim.Adam.step


def remembering_step(optimizer, *arguments, **options):
    parameters[:] = optimizer.param_groups[0]["params"]
    return step(optimizer, *arguments, **options)


torch.optim.Adam.step = remembering_step
status = cli.main(argv)
torch.save({"parameters": parameters, "seed": torch.initial_seed()}, f"{output}/rank_{os.environ['RANK']}.pt")
sys.exit(status)
