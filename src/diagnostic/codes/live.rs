//! What goes wrong against a live cluster or at admission.

codes! {}
