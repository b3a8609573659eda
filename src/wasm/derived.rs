use wasm_bindgen::prelude::*;

use super::boundary::{read_arguments, write};
use crate::derived::PhaseSets;

/// Gives what KubeBlocks derives from each Cluster: lifecycle, minimum available, claims and roles.
#[wasm_bindgen(unchecked_return_type = "Derived")]
pub fn derive(
    #[wasm_bindgen(unchecked_param_type = "Input")] input: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "DeriveOptions")] options: &JsValue,
) -> JsValue {
    let (input, options) = read_arguments(input, options);
    write(&crate::derived::derive(&input, &options))
}

#[derive(serde::Serialize, tsify::Tsify)]
struct PhaseSetsByVersion {
    v1: PhaseSets,
    v1alpha1: PhaseSets,
}

/// Gives the phases of each API version, and the sets of them that decide what may happen.
#[wasm_bindgen(js_name = phaseSets, unchecked_return_type = "PhaseSetsByVersion")]
pub fn phase_sets() -> JsValue {
    write(&PhaseSetsByVersion { v1: PhaseSets::V1, v1alpha1: PhaseSets::LEGACY })
}
