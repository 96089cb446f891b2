# The servers that make e2e-full runs the collector against. They need Python 3.11, Java 17 and Maven.
# The top Makefile includes this file.

SERVERS := $(patsubst %,$(TOOLS)/%/installed,mlflow mlflow-older phoenix)
UV := $(TOOLS)/uv/bin/uv

.PHONY: e2e-backends e2e-kafka

e2e-full: $(SERVERS) $(TOOLS)/kafka/installed bin/cacheusage

e2e-backends: bin/otelcol-cacheusage $(SERVERS)
	go -C e2e test -count=1 -v -run='^Test(MLflow|Phoenix)' .

e2e-kafka: bin/otelcol-cacheusage bin/cacheusage $(TOOLS)/kafka/installed
	go -C e2e test -count=1 -v -run='^TestKafka' .

$(SERVERS): $(TOOLS)/%/installed: e2e/backends/%.txt | $(UV)
	$(UV) venv --quiet --clear --no-python-downloads --python $(PYTHON) $(@D)
	$(UV) pip sync --quiet --python $(@D) $<
	touch $@

$(UV):
	$(PYTHON) -m venv --clear $(TOOLS)/uv
	$(TOOLS)/uv/bin/pip install --quiet uv==0.13.8

$(TOOLS)/kafka/installed: e2e/kafka/pom.xml
	rm -rf $(@D)
	mvn --batch-mode --quiet --file $< org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies \
	  -DoutputDirectory=$(abspath $(@D))
	touch $@
