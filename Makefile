TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
TOOLS := $(TARGET)/python/bin

.PHONY: play test test-llama lint bench generate tools

# Flags go in ARGS, as in: make play ARGS='--opponent "Sparring Hard"'
play:
	@scripts/setup.sh play
	cargo build --locked
	@cd app && $(TARGET)/debug/zk-agent play $(ARGS)

test: lint
	cargo build --locked
	cargo test --locked
	python3 tests/integration_test.py --tier 4
	$(TOOLS)/pytest -q -n 2 --durations 5

lint: tools
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	$(TOOLS)/ruff check
	$(TOOLS)/ruff format --check
	luacheck -q game-manager/practice game-manager/widget game-manager/src/sandbox game-manager/library/*.luau
	tests/sdk/node_modules/.bin/eslint --config tests/sdk/eslint.config.js tests/sdk game-manager/page

bench: tools
	cargo build --locked --release
	cd tests && BIN_DIR=$(TARGET)/release $(TOOLS)/python -m bench $(ARGS)

# Both model adapters against a real llama.cpp. It needs micromamba, and downloads a small model.
test-llama: tools $(TARGET)/llama/model.gguf
	cargo build --locked
	LLAMA_SERVER=$(TARGET)/llama/bin/llama-server LLAMA_MODEL=$(TARGET)/llama/model.gguf \
		$(TOOLS)/pytest -q tests/llama/exchange.py

$(TARGET)/llama/model.gguf:
	micromamba create -y -q -p $(TARGET)/llama -c conda-forge 'llama.cpp=*=cpu*'
	$(TOOLS)/pip install -q -r tests/llama/requirements.txt
	$(TOOLS)/python tests/llama/convert.py $@

# Rewrites the files that are made from the code: bindings, schemas and the tool reference.
generate: tools
	UPDATE=1 cargo test --locked --test bindings --test generated

tools:
	@scripts/setup.sh test
	@$(MAKE) -s $(TOOLS)/.installed tests/sdk/node_modules/.installed

$(TOOLS)/.installed: tests/requirements.txt
	python3 -m venv $(TARGET)/python
	$(TOOLS)/pip install -q -r $<
	touch $@

tests/sdk/node_modules/.installed: tests/sdk/package-lock.json
	cd tests/sdk && npm ci --no-audit --no-fund
	touch $@
