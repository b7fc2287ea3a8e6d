import numpy as np

from isaaclab_capture.sinks import Frame, Incident, Sink


class NpySink(Sink):
    def write(self, frame: Frame) -> None:
        moment = frame.moment
        path = self.folder / frame.stream.folder / f"{moment.episode}_{moment.step}.npy"
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, frame.raw)
        self.bytes_written += path.stat().st_size

    def incident(self, incident: Incident) -> None:
        with open(self.folder / "incidents.txt", "a", encoding="utf-8") as file:
            print(incident.message, file=file)
