"""Users filter the log by the names of loggers, so those do not follow the modules' names."""

import logging

import pytest

import scrapy_streamhtml  # noqa: F401

RELEASED = "libxml2 links.lists stopping.stopper stopping.watcher verifying"


def logger_names():
    loggers = logging.root.manager.loggerDict.items()
    names = (name for name, logger in loggers if isinstance(logger, logging.Logger))
    return {name for name in names if name.startswith(("scrapy_streamhtml.", "streamhtml."))}


@pytest.mark.parametrize("name", RELEASED.split())
def test_a_released_logger_keeps_its_name(name):
    assert f"scrapy_streamhtml.{name}" in logger_names()


def test_no_logger_is_named_after_an_internal_module():
    assert [name for name in logger_names() if "._" in name] == []
