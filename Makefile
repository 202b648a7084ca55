PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check $(PIP_OPTIONS)
# cython-lint looks for pycodestyle on the PATH, and mkdocstrings for ruff.
export PATH := $(PATH):$(abspath $(BIN))

.PHONY: test-upstream build demo markdown save-site proxy reader test test-quick test-long test-data
.PHONY: test-locks test-oldest lint docs bench article-model check-install sanitize sanitize-build fuzz clean

# Creates the environment on first use, then recompiles whatever has changed.
build: $(VENV)/installed
	$(BIN)/python setup.py --quiet build_ext --inplace

$(VENV)/has-cython:
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) "setuptools>=77" "Cython>=3.1"
	touch $@

# EXTRAS="dev test" installs those extras in the same step, which is faster than one by one.
$(VENV)/installed: pyproject.toml $(VENV)/has-cython
	@echo "Compiling the engine, which takes a few minutes the first time"
	$(INSTALL) --no-build-isolation --editable ".[samples$(EXTRAS:%=,%)]"
	touch $@ $(addprefix $(VENV)/with-,$(EXTRAS))

# Installs one extra of pyproject.toml. A target depends on with-NAME for each extra that it needs.
$(VENV)/with-%: $(VENV)/installed
	$(INSTALL) --no-build-isolation --editable ".[$*]"
	touch $@

demo: build
	$(BIN)/python -m example_project.demo

# The samples of docs/samples.md. Each takes ARGS, such as a URL or --help.
markdown: build
	@$(BIN)/python -m example_project.convert $(ARGS)

save-site: build
	$(BIN)/python -m example_project.save_site $(ARGS)

proxy reader: build
	$(BIN)/python -m example_project.$@ $(ARGS)

PARALLEL = --numprocesses=auto --maxprocesses=8 --dist=worksteal

# For example: make test ARGS="tests/xpath -x"
test: build $(VENV)/with-test
	$(BIN)/pytest $(PARALLEL) $(ARGS)

# The same tests with less or more effort: see tests/support/effort.py.
test-quick test-long: test-%: build $(VENV)/with-test
	STREAMHTML_TESTS=$* $(BIN)/pytest $(PARALLEL) $(ARGS)

# Each file in tests/locks pins older versions of Scrapy and its libraries. Their environments use
# the modules that `build` has compiled. For example: make test-locks LOCKS=scrapy-2.17
LOCKS ?= $(basename $(notdir $(wildcard tests/locks/*.txt)))
OLDEST = build/bare/scrapy-2.14

build/locks/%/installed: tests/locks/%.txt $(VENV)/installed
	$(BIN)/python tools/install_lock.py $< $(@D)
	touch $@

build/bare/%/installed: tests/locks/%.txt $(VENV)/installed
	$(BIN)/python tools/install_lock.py --bare $< $(@D)
	touch $@

test-locks: build $(LOCKS:%=build/locks/%/installed)
	status=0; for lock in $(LOCKS); do \
		build/locks/$$lock/bin/python -m pytest $(PARALLEL) $(ARGS) || status=1; \
	done; exit $$status

# A quick run of the tests that depend most on versions, with no optional package installed.
test-oldest: build $(OLDEST)/installed
	STREAMHTML_TESTS=quick $(OLDEST)/bin/python -m pytest --quiet tests/encoding \
		$(addprefix tests/plugin/,compat/test_self_check.py compat/test_opening.py http links stopping \
		selector/test_selector.py responses/test_response.py test_same_items.py)

# Downloads html5lib-tests and the real pages into $STREAMHTML_DATA, by default ../shared/data.
test-data:
	$(PYTHON) tools/fetch_test_data.py

# The compiled modules that have a stub. A stub declares only the names that Python code uses.
STUBBED = $(subst /,.,$(patsubst engine/%,%,$(basename $(shell find engine scrapy_streamhtml -name '*.pyi'))))

lint: build $(VENV)/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint engine scrapy_streamhtml
	$(BIN)/python tools/check_imports.py
	$(BIN)/python tools/check_private_names.py
	$(BIN)/mypy
	$(BIN)/python tools/check_examples.py
	$(BIN)/stubtest --mypy-config-file pyproject.toml --ignore-missing-stub --ignore-disjoint-bases $(STUBBED)

# Builds the manual into build/site. The API reference imports the compiled modules.
docs: build $(VENV)/with-dev
	$(BIN)/mkdocs build

# Runs parsel's, itemloaders' and Scrapy's own tests with and without STREAMHTML_PATCH.
test-upstream: build $(VENV)/with-test
	$(BIN)/python tools/upstream_tests.py

# For example: make bench ARGS="parse traces --brief"
bench: build $(VENV)/with-bench
	$(BIN)/python -m benchmarks $(ARGS)

# Trains the model of article() again. ARGS=--cross-validate scores a change without writing it.
article-model: build $(VENV)/with-train
	$(BIN)/python -m training $(ARGS)

# Installs the last commit as users do, in new environments. It compiles three times.
check-install:
	$(PYTHON) tools/check_install.py $(ARGS)

# Builds with AddressSanitizer and UBSan into build/sanitize or build/fuzz, beside the normal build.
SANITIZED_BUILD = $(BIN)/python setup.py --quiet build --build-base build/$@ --build-lib build/$@/lib
SANITIZERS = -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -DSANITIZED
# Python's own allocator would hide overruns of small objects. Leak detection is off, because Python
# does not free everything at exit.
SANITIZED_RUN = PYTHONPATH=$(abspath build/$@/lib) PYTHONMALLOC=malloc UBSAN_OPTIONS=print_stacktrace=1 \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=2:quarantine_size_mb=32
# These tests reach every compiled module. Those left out spend their time in Python or in lxml.
SANITIZED_TESTS = $(addprefix tests/,api encoding tokenizer tree css xpath stream extraction \
	rewriting content structured article xml safety limits plugin/selector plugin/document \
	plugin/links plugin/components/test_rewriting.py) \
	--ignore=tests/tree/test_lxml_rules.py \
	-k "not (generated_urls_give_scrapys_links or a_crawl_spider_follows)"

# The parameter makes each check a call, which compiles faster.
sanitize-build: $(VENV)/has-cython
	CFLAGS="-O0 $(SANITIZERS) --param asan-instrumentation-with-call-threshold=0" $(subst build/$@,build/sanitize,$(SANITIZED_BUILD))

# Needs GCC on Linux. For example: make sanitize ARGS=tests/xpath
sanitize: $(VENV)/with-test sanitize-build
	$(SANITIZED_RUN) LD_PRELOAD="$$(gcc -print-file-name=libasan.so) libstdc++.so.6" \
	$(BIN)/pytest --quiet --capture=sys -o pythonpath="build/$@/lib ." $(or $(ARGS),$(SANITIZED_TESTS))

# Needs Clang on Linux. For example: make fuzz TARGETS=xpath MINUTES=1
# Cython adds 0 to a null pointer in calls without arguments, which Clang would report.
TARGETS ?= tokenizer lxml_tree html5_tree xpath stream rewriter content structured article xml
MINUTES ?= 10
fuzz: $(VENV)/with-test
	$(BIN)/pip install --quiet atheris
	CC=clang CFLAGS="-O1 $(SANITIZERS) -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow" $(SANITIZED_BUILD)
	runtime=$$($(BIN)/python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so; \
	for target in $(TARGETS); do \
		$(SANITIZED_RUN) LD_PRELOAD=$$runtime \
		$(BIN)/python -m fuzz $$target -max_total_time=$$((60 * $(MINUTES))) $(ARGS) || exit; \
	done

clean:
	rm -rf build
	find engine scrapy_streamhtml -name '*.so' -delete
