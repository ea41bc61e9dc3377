"""Labelled documents to measure the methods on."""
