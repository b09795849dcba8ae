//! When each troop next needs attention. Between those ticks no system looks at it.

use bevy::ecs::prelude::*;
use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use crate::rules::Ticks;

/// The tick in which a troop's next blow falls.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct NextBlow(pub Ticks);

/// The tick in which a troop next looks up what to do.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct NextDecision(pub Ticks);

/// Lists the rows of a column of alarms that ring in this tick.
pub(super) fn ringing<Alarm: Pod>(alarms: &[Alarm], now: Ticks, rows: &mut Vec<usize>) {
    let (vectors, rest) = bytemuck::cast_slice::<_, u32>(alarms).as_chunks::<16>();
    rows.clear();
    for (first, group) in (0..).step_by(64).zip(vectors.chunks(4)) {
        let mut bits = dispatch!(Level::baseline(), simd => group.iter().rev().fold(0, |bits, vector| {
            bits << 16 | u32x16::from_slice(simd, vector).simd_eq(now.0).to_bitmask()
        }));
        while bits != 0 {
            rows.push(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
    let mut bits = rest.iter().rev().fold(0u32, |bits, &alarm| bits << 1 | u32::from(alarm == now.0));
    while bits != 0 {
        rows.push(alarms.len() - rest.len() + bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}
