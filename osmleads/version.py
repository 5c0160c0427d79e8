from importlib.metadata import version

CODE_VERSION = version("osmleads")
