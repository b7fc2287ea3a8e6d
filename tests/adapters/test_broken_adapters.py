"""Each adapter here has one deliberate fault, which the check of that name must find."""

import os
import random
import shutil
from argparse import Namespace

import pytest
import torch

from isaaclab_capture.session import find_session
from isaaclab_capture_adapters.conformance import Driver, check_adapter, parametrize_with_checks
from tests.adapters.drivers import RlGames, Skrl

FAULTS = {}


class Shim:
    """Passes everything on to a sound adapter. Subclasses spoil one thing."""

    def __init__(self, inner, base, capturing):
        vars(self).update(inner=inner, base=base, capturing=capturing)

    def __getattr__(self, name):
        return getattr(self.inner, name)

    def __setattr__(self, name, value):
        setattr(self.inner, name, value)

    def step(self, actions):
        result = list(self.inner.step(actions))
        self.spoil(result, actions)
        return result

    def spoil(self, result, actions):
        pass


class Broken(RlGames):
    shim = Shim

    def wrap(self, env, log_dir, args):
        return self.shim(super().wrap(env, log_dir, args), env, bool(vars(args)))


def fails(check):
    def record(kind):
        FAULTS[check] = kind if issubclass(kind, Driver) else type(kind.__name__, (Broken,), {"shim": kind})
        return kind

    return record


fails("env_has_the_librarys_type")(Broken)


@fails("capture_off_does_nothing")
class AlwaysWraps(RlGames):
    def wrap(self, env, log_dir, args):
        return Shim(env, env, False) if isinstance(env, self.env_type) else super().wrap(env, log_dir, args)


@fails("capture_leaves_training_unchanged")
class DrawsARandomNumber(Shim):
    def spoil(self, result, actions):
        if self.capturing:
            random.random()


@fails("observations_outlive_the_next_step")
class LendsTheObservation(Shim):
    def spoil(self, result, actions):
        result[0] = {"obs": self.base.observation}


@fails("reward_writes_stay_out_of_the_env")
class LendsTheReward(Shim):
    def spoil(self, result, actions):
        result[1] = self.base.reward


@fails("actions_are_not_changed_in_place")
class ClipsInPlace(RlGames):
    def step(self, env, actions):
        return super().step(env, actions.clamp_(-0.1, 0.1))


@fails("nan_clean_up_spares_the_env")
class CleansInPlace(Shim):
    def spoil(self, result, actions):
        self.base.outputs["depth"].nan_to_num_()


@fails("reading_observations_advances_nothing")
class ResetsToObserve(RlGames):
    observe = RlGames.reset


@fails("time_outs_reach_the_library")
class BootstrapsPastTheEnd(Shim):
    def spoil(self, result, actions):
        result[3]["time_outs"] = self.base.flags[1]


@fails("stale_final_observations_are_ignored")
class TrustsFinalObs(RlGames):
    def step(self, env, actions):
        step = super().step(env, actions)
        return step._replace(final_observation=dict(enumerate(env.unwrapped.extras.get("final_obs", {}).values())))


@fails("shapes_and_dtypes_are_the_librarys")
class GivesDoubles(Shim):
    def spoil(self, result, actions):
        result[1] = result[1].double()


@fails("images_arrive_in_the_librarys_layout")
class ReshapesForPermute(Shim):
    def spoil(self, result, actions):
        result[0]["obs"] = result[0]["obs"].permute(0, 3, 1, 2).reshape(result[0]["obs"].shape)


@fails("attribute_writes_reach_the_env")
class SwallowsWrites(Shim):
    __setattr__ = object.__setattr__


@fails("hooks_reach_the_env")
class StubsAHook(Shim):
    def raise_difficulty(self, by):
        pass


@fails("infinite_action_bounds_give_no_nan")
class PassesOnInfiniteBounds(Shim):
    def get_env_info(self):
        return {**self.inner.get_env_info(), "action_space": self.base.single_action_space}


@fails("reset_works_after_inference_mode")
class MakesInferenceTensors(Shim):
    def spoil(self, result, actions):
        self.base.steps = self.base.steps.clone()


@fails("queued_frames_are_snapshots")
class CapturesLate(Shim):
    def __init__(self, inner, base, capturing):
        super().__init__(inner, base, capturing)
        session, late = find_session(inner), []
        report, close = session.on_step, session.close
        session.on_step = lambda *step: late.append(step)
        session.close = lambda: ([report(*late.pop(0)) for _ in list(late)], close())


@fails("first_frame_is_captured_once")
class ResetsTwice(Shim):
    def reset(self):
        self.inner.reset()
        return self.inner.reset()


@fails("only_real_resets_start_episodes")
class CountsAnIdleReset(Shim):
    def reset(self):
        if not self.base.resets:
            return self.inner.reset()
        find_session(self.inner).on_reset({"policy": self.base.observation})
        return {"obs": self.base.observation}


@fails("partial_resets_touch_only_their_envs")
class ResetsAllWhenOneEnds(Shim):
    def spoil(self, result, actions):
        if result[2].any():
            self.inner.reset()


fails("autoresets_put_frames_in_the_right_episode")(ResetsAllWhenOneEnds)


@fails("every_source_gives_the_scripted_frames")
class CapturesOnlyTheScene(RlGames):
    def wrap(self, env, log_dir, args):
        return super().wrap(env, log_dir, Namespace(**{**vars(args), "capture_env_sensors_source": "scene"}))


@fails("anomalies_are_reported")
class HidesBadActions(Shim):
    def step(self, actions):
        return self.inner.step(torch.nan_to_num(actions))


@fails("close_flushes_and_can_be_repeated")
class ClosesOnlyTheEnv(Shim):
    def close(self):
        self.base.close()


@fails("ranks_overwrite_nothing")
class IgnoresTheRank(RlGames):
    def wrap(self, env, log_dir, args):
        os.environ["RANK"] = "0"  # the check restores the environment
        return super().wrap(env, log_dir, args)


@fails("resumed_runs_overwrite_and_rewind_nothing")
class StartsAfresh(RlGames):
    def wrap(self, env, log_dir, args):
        shutil.rmtree(log_dir, ignore_errors=True)
        return super().wrap(env, log_dir, args)


@fails("wrapping_twice_captures_once")
class HidesWhatItWraps(RlGames):
    def wrap(self, env, log_dir, args):
        if not isinstance(env, self.env_type):
            return super().wrap(env, log_dir, args)

        class Opaque(self.env_type):
            num_envs, scene, reset, step, close = env.num_envs, env.scene, env.reset, env.step, env.close
            get_env_info = env.get_env_info

        return super().wrap(Opaque(), log_dir, args)


@fails("frames_survive_an_exit_without_close")
class HoldsBackUntilClose(Skrl):
    def wrap(self, env, log_dir, args):
        return CapturesLate(super().wrap(env, log_dir, args), env, True) if vars(args) else env


@fails("learner_tags_are_the_librarys")
class DeclaresAnothersTags(RlGames):
    adapter_module = "isaaclab_capture_adapters.sb3"


def checks_of(driver):
    mark = parametrize_with_checks(driver).mark
    return {
        name.split("-")[1]: check for name, check in reversed(list(zip(mark.kwargs["ids"], mark.args[1], strict=True)))
    }


def test_every_check_has_an_adapter_that_fails_it():
    assert set(FAULTS) == set(checks_of(RlGames()))


@pytest.mark.parametrize("name", FAULTS)
def test_a_broken_adapter_fails_its_check(name):
    check = checks_of(FAULTS[name]())[name]
    with pytest.raises(RuntimeError if "inference" in name else AssertionError) as failure:
        check()
    assert "the driver failed" not in str(failure.value)


def test_all_failures_are_reported_at_once(monkeypatch):
    class Unfinished(RlGames):
        def wrap(self, env, log_dir, args):
            raise NotImplementedError("no adapter yet")

    monkeypatch.setattr("inspect.getfile", lambda kind: 1 / 0)  # spares the seconds that a new process takes
    with pytest.raises(AssertionError, match=r"^(\d+) of \1 conformance checks failed") as failure:
        check_adapter(Unfinished())
    assert "- hooks_reach_the_env-native: NotImplementedError: no adapter yet" in str(failure.value)
    assert all(f"- {name}" in str(failure.value) for name in FAULTS)


def test_a_driver_that_names_no_module_is_not_asked_for_tags():
    class Released(RlGames):
        adapter_module = Driver.adapter_module

    assert set(checks_of(RlGames())) - set(checks_of(Released())) == {"learner_tags_are_the_librarys"}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("wrap = None", "declares no LEARNER_TAGS"),
        ("LEARNER_TAGS = dict(value_loss=['a'])", "with no names or calls in it"),
        ("LEARNER_TAGS = {'loss': ['a']}", "has the key 'loss', which is none of value_loss, "),
        ("LEARNER_TAGS: dict = {'value_loss': 'a'}", "must be a list of tags"),
    ],
)
def test_tags_that_the_report_could_not_read_fail(tmp_path, monkeypatch, source, words):
    class Outside(RlGames):
        adapter_module = "outside_capture"

    (tmp_path / "outside_capture.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(AssertionError, match=words):
        checks_of(Outside())["learner_tags_are_the_librarys"]()
