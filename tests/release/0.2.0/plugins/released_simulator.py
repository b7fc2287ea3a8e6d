from isaaclab_capture.simulators import SensorReading, Simulator


class ToySimulator(Simulator):
    @classmethod
    def recognises(cls, env):
        return type(env).__module__.partition(".")[0] == "toy_engine"

    @property
    def num_envs(self):
        return self.env.count

    @property
    def autoreset(self):
        return "same_step"

    def sensor_names(self):
        return list(self.env.cameras)

    def read_sensor(self, name, wanted):
        return SensorReading({"rgb": self.env.cameras[name].shoot()})  # (N,H,W,3)
