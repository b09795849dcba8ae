//! A plan: scripted deployments from a level's army.

use super::orders;
use crate::{
    level::Level,
    raid::{Order, Raid, Timed},
    rules::Rules,
    source::{Error, FileKind, Reader, Source},
};

/// Orders that have been checked against a level.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(super) orders: Vec<Timed>,
}

impl Plan {
    /// Reads a plan, or reports every error in it.
    pub fn parse(source: &Source, level: &Level) -> Result<Self, Error> {
        let reader = Reader::new(source);
        let list = reader.root(FileKind::Plan, 1, &["orders", "format"]).and_then(|root| root.need("orders"));
        let plan = list.map(|list| Self { orders: orders::read(list, level, false) });
        Ok(reader.finish(plan)?.0)
    }

    /// Orders, sorted by time, that are known to suit their level.
    pub(crate) fn of(orders: Vec<Timed>) -> Self {
        Self { orders }
    }

    pub fn orders(&self) -> &[Timed] {
        &self.orders
    }

    /// The text of its file.
    pub fn to_ron(&self, rules: &Rules) -> String {
        let lines: String =
            self.orders.iter().map(|&timed| format!("        {},\n", orders::print(timed, rules))).collect();
        format!("(\n    orders: [\n{lines}    ],\n)\n")
    }

    /// The same plan, giving up the rest of the army after its last order.
    pub fn then_stand_down(mut self) -> Self {
        let tick = self.orders.last().map(|last| last.tick).unwrap_or_default();
        self.orders.push(Timed { tick, order: Order::StandDown });
        self
    }

    /// Gives the orders to a new raid on the level that they were checked against.
    pub fn give_to(&self, raid: &mut Raid) -> Result<(), Error> {
        self.orders
            .iter()
            .try_for_each(|&order| raid.schedule(order))
            .map_err(|refusal| Error::new(refusal.to_string()))
    }
}
