"""The check of the TensorBoard tags that an adapter declares."""

from isaaclab_capture.report.learner.scalars import ScalarReader
from isaaclab_capture.report.learner.tags import declared_tags
from isaaclab_capture_adapters.conformance._driver import Driver
from isaaclab_capture_adapters.conformance._envs import BatchedEnv
from isaaclab_capture_adapters.conformance._trial import Trial, require


def learner_tags_are_the_librarys(trial: Trial) -> None:
    """Tags and events are both read as the report reads them."""
    module = str(trial.driver.adapter_module)
    try:
        declared = declared_tags(module)
    except ValueError as error:
        raise AssertionError(str(error)) from error
    require(declared, f"{module} declares no LEARNER_TAGS")
    if type(trial.driver).train_briefly is Driver.train_briefly:
        return
    trial.driver.train_briefly(trial.wrap(BatchedEnv()), trial.folder)
    reader = ScalarReader([tag for tags in declared.values() for tag in tags])
    reader.read(ScalarReader.files_in(trial.folder))
    for quantity, tags in declared.items():
        require(any(reader.scalars[tag] for tag in tags), f"the library wrote none of the {quantity} tags {tags}")
