# The tests and the benchmark that need ClickHouse. They run chDB, its embedded build, which needs Python 3.11.
# The top Makefile includes this file, after the one that has the rule for uv.

CHDB := $(TOOLS)/chdb

.PHONY: e2e-clickhouse bench-clickhouse lint-clickhouse

# With E2E_CLICKHOUSE set, the tests use that server. See docs/clickhouse.md.
e2e-clickhouse: build $(CHDB)/installed
	CHDB_PYTHON=$(abspath $(CHDB))/bin/python go -C e2e test -count=1 ./clickhouse

bench-clickhouse: bin/cacheusage $(CHDB)/installed
	go -C bench run ./clickhouse -cacheusage $(abspath $<) -python $(abspath $(CHDB))/bin/python $(BENCH_FLAGS)

lint-clickhouse: $(CHDB)/installed
	cd e2e/clickhouse && $(abspath $(CHDB))/bin/ruff check . && $(abspath $(CHDB))/bin/ruff format --check . && $(abspath $(CHDB))/bin/mypy .

$(CHDB)/installed: e2e/clickhouse/requirements.txt | $(UV)
	$(UV) venv --quiet --clear --no-python-downloads --python $(PYTHON) $(@D)
	$(UV) pip install --quiet --python $(@D) --requirement $<
	touch $@
