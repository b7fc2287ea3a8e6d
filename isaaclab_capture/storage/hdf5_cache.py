"""Keeping HDF5's own memory flat."""

import h5py

_CACHE_BYTES = 2**18  # holds the groups of a few samples


def limit_metadata_cache(file: h5py.File) -> None:
    """HDF5 lets this cache grow with the number of groups visited, to hundreds of megabytes in memory."""
    config = file.id.get_mdc_config()
    config.set_initial_size = True
    config.min_size = config.initial_size = _CACHE_BYTES
    # It still grows for one large entry, such as the names in a huge group, which every look-up needs.
    config.lower_hr_threshold = 0
    file.id.set_mdc_config(config)
