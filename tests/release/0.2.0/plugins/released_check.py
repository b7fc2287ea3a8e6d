import numpy as np

from isaaclab_capture.checks import Check, Finding, Role

PARKED = -999


class ParkedCheck(Check):
    def check(self, window):
        for field in window.numbers(Role.OBSERVATION, Role.STATE):
            for position, env, *element in np.argwhere(field.numpy() == PARKED):
                step = window.steps[field.rows[position]]
                yield Finding("parked", field.spec, [env], step, f"is {PARKED}", element=element)
