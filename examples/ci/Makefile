# `make check` fails when engine.c shows a bug that the folder `known` does not account for.
.PHONY: check
check:
	twinbeam gate engine.c --known known --junit gate.xml
