"""The package's exceptions."""


class Error(Exception):
    """Any failure of vkpick."""


class InvalidError(Error, ValueError):
    """An argument is wrong. The message names it."""


class NotFoundError(Error, FileNotFoundError):
    """A model's file is not there."""


class NoDriverError(Error):
    """There is no Vulkan driver. The message says which package has one."""


class ForkError(Error):
    """This process was forked from one that had used vkpick. Start it with multiprocessing's spawn method."""
