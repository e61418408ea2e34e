"""Shared by the statistical models: word ids and n-gram ids."""
