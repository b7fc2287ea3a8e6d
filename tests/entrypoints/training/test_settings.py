import pytest
import yaml

from isaaclab_capture.base.plugins import load_plugin
from isaaclab_capture.errors import ConfigError
from isaaclab_capture_entrypoints.training.settings import apply_settings, read_agent_file
from tests.entrypoints.training.runs import LIBRARIES, checkpoints, same_tensors, saved_iterations, toy, train

DEFAULTS = {
    "steps": 32,
    "agent": {"learning_rate": 0.5, "gamma": 0.9, "log_std": 0.0, "target_kl": None, "clip": True},
    "model": {"layers": [64, 64], "activation": "elu"},
}
CLEAN = "steps: 1000\nagent:\n  learning_rate: 0.001\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "agent.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return apply_settings(DEFAULTS, read_agent_file(str(tmp_path / "agent.yaml")))

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("0.001", "1e-3").replace("1000", "1e3"),
        CLEAN.replace("0.001", "'0.001'").replace("1000", "1_000"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"---\n# Größe\n{CLEAN}model:\n  # layers: [8]\n",
        '{"steps": 1000.0, "agent": {"learning_rate": 1E-3}}',
    ],
)
def test_a_file_changes_only_what_it_names_however_it_is_spelled(read, content):
    settings = read(content)
    assert settings == DEFAULTS | {"steps": 1000, "agent": DEFAULTS["agent"] | {"learning_rate": 0.001}}
    assert type(settings["steps"]) is int


def test_a_file_of_comments_changes_nothing_and_says_so(read, caplog):
    assert read("# steps: 8\n") == DEFAULTS
    assert "sets nothing" in caplog.text


def test_a_logarithm_may_be_negative_and_an_unset_number_may_be_set(read):
    agent = read("agent: {log_std: -1, target_kl: 1e-2}")["agent"]
    assert (agent["log_std"], agent["target_kl"]) == (-1, 0.01)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("agent: {learning_rat: 1}", "no setting 'agent.learning_rat'. Did you mean 'agent.learning_rate'"),
        ("learning_rate: 1", "Indent it to stand at agent.learning_rate"),
        ("agent.gamma: 1", "Indent it to stand at agent.gamma"),
        ("agent: 3", "agent is a section"),
        ("steps: 2.5", "steps is 2.5. It must be a whole number of 1 or more"),
        ("steps: 0", "steps is 0"),
        ("steps: yes", "steps is True"),
        ("steps:", "steps is None"),
        ("steps: 1,000", "steps is '1,000'"),
        ("agent:\n  learning_rate: 0,001", "agent.learning_rate is '0,001'. It must be a number"),
        ("agent: {learning_rate: .nan}", "is nan"),
        ("agent: {learning_rate: -1}", "0 or more"),
        ("agent: {gamma: 99}", "from 0 to 1"),
        ("agent: {clip: 1}", "true or false"),
        ("model: {layers: 64}", r"a list such as \[64, 64\]"),
        ("model: {layers: [64, wide]}", "an item of model.layers is 'wide'"),
        ("model: {activation: [elu]}", "is a list. It must be a name"),
        ("steps: 1\nsteps: 2", "(?s)'steps' is set twice.*line 2"),
        ("agent:\n\tgamma: 1", "(?s)not valid YAML.*line 2"),
        ("steps = 8", "holds no settings"),
        ("steps: !!python/name:os.getcwd", "not valid YAML"),
        ("# Größe".encode("cp1252"), "save it as UTF-8"),
        pytest.param("[" * 5000, "not valid YAML", id="deep"),
        pytest.param("#" * 70_000, "over 64 kB", id="long"),
    ],
)
def test_a_mistake_is_named(read, content, message):
    with pytest.raises(ConfigError, match=message):
        read(content)


def test_leading_zeros_do_not_make_a_number_octal(read):
    assert read("steps: 010")["steps"] == 10


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_defaults_for_images_have_the_same_names_and_types(library):
    defaults = load_plugin("trainer", library).Trainer.defaults
    assert apply_settings(defaults(False), defaults(True)) == defaults(True)


def test_a_runs_own_agent_file_repeats_it(tmp_path):
    first = train(tmp_path / "first", "skrl", toy(), iterations=3)
    assert yaml.safe_load((first / "agent.yaml").read_text())["max_iterations"] == 3
    second = train(tmp_path / "second", "skrl", toy(), "--agent", first / "agent.yaml", iterations=None)
    assert saved_iterations(second) == [3]
    assert same_tensors(checkpoints(first)[0], checkpoints(second)[0])


def test_a_value_that_only_the_library_can_judge_is_an_error_without_a_traceback(tmp_path, capsys):
    train(tmp_path, "rsl_rl", toy(), settings={"actor": {"activation": "rellu"}}, status=1)
    assert "rellu" in capsys.readouterr().err
