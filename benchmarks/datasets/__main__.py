"""python -m benchmarks.datasets [faults] [frequency] [cost] [--source LEROBOT_2_FOLDER] [--peers BIN_FOLDER]

The peers need Python 3.12: pip install lerobot-doctor==0.2.0 "physlint[video]==0.4.0" "robovet[video]==0.2.2" \
adduct==0.2.2. Their reports have no common form, so a peer is credited with a fault if its output has a line that it
lacks on the healthy files, numbers aside. That is generous: the line may be about something else.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.datasets import lerobot
from benchmarks.datasets.faults import FAULTS, frequencies
from isaaclab_capture.buffer import check_buffer

PEERS = {"lerobot-doctor": [], "physlint": ["check"], "robovet": ["doctor"], "adduct": ["scan"]}
OURS = [Path(sys.executable).with_name("isaaclab-capture"), "check-buffer", "--files"]
DECODE = """
import av, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.mp4"):
    with av.open(str(path)) as video:
        for frame in video.decode(video=0):
            pass
"""


def lines_of(command, root):
    run = subprocess.run([*command, root], capture_output=True, text=True, cwd=root.parent)
    return {re.sub(r"\b[0-9a-f]{8,}\b|[-+0-9.,]+|\W+", "", line) for line in (run.stdout + run.stderr).splitlines()}


def faults(root, episodes, peers):
    print("| Case | check-buffer |", *(f"{name} |" for name in peers))
    print("|---" * (2 + len(peers)) + "|")
    for codec in lerobot.CODECS:
        shutil.rmtree(root, ignore_errors=True)
        lerobot.write(root, episodes, codec)
        result = check_buffer(root)
        print(f"| Healthy, {codec} | {len(result.findings)} findings |", " |" * len(peers))
    usual = {name: lines_of(command, root) for name, command in peers.items()}
    for title, fault in FAULTS.items():
        shutil.rmtree(root)
        fault.plant(root, episodes)
        result = check_buffer(root)
        is_found = any(each.kind == fault.kind for each in (result.notices if fault.is_notice else result.findings))
        cells = [f"`{fault.kind}`" if is_found else "missed"]
        cells += ["yes" if lines_of(command, root) - usual[name] else "" for name, command in peers.items()]
        print(f"| {title} |", *(f"{cell} |" for cell in cells), flush=True)


def frequency(root, episodes, _):
    """Each fault in ever more episodes. It fails if an episode is missed that was found when the fault was rarer."""
    sets = frequencies(len(episodes))
    print("| Case |", *(f"{len(victims)} of {len(episodes)} |" for victims in sets))
    print("|---" * (1 + len(sets)) + "|")
    found_less = []
    for title, fault in FAULTS.items():
        cells, before = [], set()
        for victims in sets:
            shutil.rmtree(root, ignore_errors=True)
            fault.plant(root, episodes, victims=victims)
            result = check_buffer(root)
            found = fault.found_in(result)
            found = set(victims) if None in found else found & set(victims)
            wrongly = sum(episode.drop for position, episode in enumerate(result.episodes) if position not in victims)
            cells.append(f"{len(found)}" + f", and {wrongly} dropped wrongly" * bool(wrongly))
            found_less += [title] * (not before <= found)
            before = found
        print(f"| {title} |", *(f"{cell} |" for cell in cells), flush=True)
    if found_less:
        sys.exit(f"Found less when it is more common: {', '.join(found_less)}")


def measure(command, root):
    """Seconds, and the peak in MiB. GNU time starts the command, since a child of ours would inherit our peak."""
    start = time.perf_counter()
    run = subprocess.run(["time", "-f", "%M", *command, root], capture_output=True, text=True, cwd=root.parent)
    return time.perf_counter() - start, int(run.stderr.split()[-1]) / 1024


def cost(root, episodes, peers):
    commands = {"PyAV, decoding only": [sys.executable, "-c", DECODE], "check-buffer": OURS, **peers}
    for times in (1, 10):
        shutil.rmtree(root, ignore_errors=True)
        # Shifted, so that they are no copies.
        many = [{**each, "action": each["action"] + turn / 1000} for turn in range(times) for each in episodes]
        lerobot.write(root, many, "av1")
        for name, command in commands.items():
            seconds, peak = measure(command, root)
            print(f"| {len(many)} episodes | {name} | {seconds:.1f} s | {peak:.0f} MiB |", flush=True)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=["faults", "frequency", "cost"])
    parser.add_argument("--source", help="take the episodes from this dataset, and not from the built-in cartpole")
    parser.add_argument("--peers", type=Path, help="the folder that has the peers' commands")
    parser.add_argument("--shrink", type=int, default=2, help="how many times smaller than 640×480 the source is made")
    args = parser.parse_args()
    os.environ.update(HF_HUB_OFFLINE="1", SVT_LOG="1")
    episodes = lerobot.cut_from(args.source, shrink=args.shrink) if args.source else lerobot.cartpole(doubled=True)
    peers = {name: [args.peers.absolute() / name, *words] for name, words in PEERS.items() if args.peers}
    with tempfile.TemporaryDirectory() as folder:
        for part in args.parts:
            {"faults": faults, "frequency": frequency, "cost": cost}[part](Path(folder, "dataset"), episodes, peers)


if __name__ == "__main__":
    main()
