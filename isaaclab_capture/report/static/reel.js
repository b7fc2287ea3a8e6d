// What the player plays. A page on disk can't fetch(), so rows arrive as scripts, when they are first shown.
"use strict";

const KEPT_FILES = 12;
const dataFiles = new Map();

function receiveData(value) {
  document.currentScript.deliver(value);
}

function loadData(address) {
  const loading =
    dataFiles.get(address) ??
    new Promise((resolve, reject) => {
      const script = html("script", { src: address, load: () => script.remove() });
      script.deliver = resolve;
      script.onerror = () => {
        dataFiles.delete(address);
        reject(new Error("Part of this report is missing. Run isaaclab-capture report again, and reload."));
      };
      document.head.append(script);
    });
  dataFiles.delete(address);
  dataFiles.set(address, loading);
  if (dataFiles.size > KEPT_FILES) dataFiles.delete(dataFiles.keys().next().value);
  return loading;
}

/** Rows in order of time, cut into segments; `marks` are the incidents among them. */
class Reel {
  static ofRank(outline, incidents) {
    const segments = outline.segments.map(([first, count, episode, step, global, reward, pictured]) => ({
      first,
      count,
      episode,
      step,
      global,
      reward,
      pictured,
    }));
    const marks = incidents.filter((incident) => incident.rank === outline.rank && "row" in incident);
    return Object.assign(new Reel(), outline, { segments, marks, plotted: "Reward" });
  }

  static ofRecording(incident) {
    const { data, count, at, tiles, plotted } = incident.recording;
    const marks = [{ ...incident, row: at, captured: true }];
    const segments = [{ first: 0, count }];
    return Object.assign(new Reel(), { files: [data], rowsPerFile: count, tiles, segments, marks, plotted });
  }

  get length() {
    return this.segments.at(-1).first + this.segments.at(-1).count;
  }

  segmentOf(row) {
    return lastAtMost(this.segments, (segment) => segment.first, row);
  }

  /** The latest segment that is worth opening: a run's very last one is usually cut short. */
  get latest() {
    const [last, before] = this.segments.flatMap((segment, index) => (segment.pictured ? [index] : [])).reverse();
    if (last === undefined) return 0;
    return before > 0 && this.segments[before].count > this.segments[last].count ? before : last;
  }

  async rows({ first, count }) {
    const start = Math.floor(first / this.rowsPerFile);
    const parts = await Promise.all(
      this.files.slice(start, Math.ceil((first + count) / this.rowsPerFile)).map(loadData),
    );
    const skipped = first - start * this.rowsPerFile;
    return parts.flat().slice(skipped, skipped + count);
  }
}
