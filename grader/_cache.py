"""Where recordings and font lists are kept between runs. Deleting the folder is always safe."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("PROPGRADE_CACHE") or platformdirs.user_cache_dir("propgrade"))
