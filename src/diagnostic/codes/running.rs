//! What goes wrong while a request is carried out or simulated.

codes! {}
