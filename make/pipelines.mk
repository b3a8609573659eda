# Pull-request checks: the real renderers, the GitHub Action, the GitLab job and the script.

TEST_TARGETS += test-pipelines

.PHONY: test-pipelines
test-pipelines: $(BIN) $(NODE_MODULES) | tools-pipelines
	$(NODE_TEST) tests/pipelines/*.test.ts
