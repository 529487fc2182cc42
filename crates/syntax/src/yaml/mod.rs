//! The yaml syntax, which is not implemented yet.

use loreport_ir::{Node, Result};

use crate::notation::Notation;
use crate::style::Margin;
use crate::{Parsed, Source, Style};

pub(crate) struct Yaml;

impl Notation for Yaml {
    fn parse(&self, _: &Source, _: u32) -> Result<Node> {
        Ok(Node::default())
    }
    fn learn(&self, _: &Parsed, _: &mut Style) {}
    fn print(&self, _: &Node, _: &Style) -> String {
        unimplemented!()
    }
    fn print_child(&self, _: &Node, _: &Node, _: Margin<'_>, _: &Style, _: &mut String) {}
    fn splice(&self, _: &Parsed, _: &Node, _: &Style) -> String {
        unimplemented!()
    }
    fn objection(&self, _: &Node) -> Option<String> {
        None
    }
}
