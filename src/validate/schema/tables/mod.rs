//! What the API server of each release accepts. The cluster tests hold every entry against a real one.

mod cluster;
#[cfg(test)]
mod crds;
mod kubernetes;
mod metadata;
mod request;
mod volumes;

pub(super) use cluster::CLUSTER;
pub(super) use request::REQUEST;

use super::pattern::Pattern;
use super::releases::*;
use super::rule::*;
