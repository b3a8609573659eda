# Tools: those on PATH where suitable, else pinned ones that scripts/tools.sh installs.

export PODPLAN_TOOLS ?= $(CURDIR)/.tools
TOOL_FOLDERS := rust binaryen cargo-fuzz node etcd kube-apiserver kubectl helm kustomize actionlint shellcheck jq curl go time kubeconform crane
TOOL_PATH := $(subst /bin: ,/bin:,$(foreach folder,$(TOOL_FOLDERS),$(PODPLAN_TOOLS)/$(folder)/bin:))
export PATH := $(if $(KUBEBUILDER_ASSETS),$(KUBEBUILDER_ASSETS):)$(TOOL_PATH)$(PATH)

TOOL_GROUPS := $(addprefix tools-,rust wasm fuzz node cluster helm crane pipelines go browser firefox comparison)
.PHONY: $(TOOL_GROUPS)
$(TOOL_GROUPS):
	@scripts/tools.sh $(@:tools-%=%)
tools-wasm tools-fuzz: tools-rust

# Compared by content, so that a checkout that only touches the lock file reinstalls nothing.
# Without scripts, because `prepare` would come back here to build the package.
$(NODE_MODULES): package-lock.json | tools-node
	@cmp -s $< $@ || { rm -rf node_modules && npm ci --ignore-scripts --include=dev && cp $< $@; }
