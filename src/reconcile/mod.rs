//! The reconcile module.
