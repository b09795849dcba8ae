//! What a step costs: the one thing in which the raid's lattice and a plain grid differ.
//!
//! Each rule is given for a whole line at once, for the sweeps, and for a single step, for walking a route.

use fearless_simd::prelude::*;

use super::cell::Cell;
use crate::lattice::{BLOCKED, Dir, Dirs, LANES};

pub(super) trait StepRule: Copy {
    /// What a vector of one line passes on to the next line.
    type Offer<S: Simd, T: Cell>: Copy;

    /// That of the line before the first.
    fn no_offer<S: Simd, T: Cell>(simd: S) -> Self::Offer<S, T>;

    /// Lowers a line's `distances` by the steps to the line `before` it.
    fn relax<S: Simd, T: Cell, const N: usize>(
        self,
        simd: S,
        before: [Self::Offer<S, T>; N],
        distances: &mut [T::Vector<S>; N],
        extras: &[u8],
    ) -> [Self::Offer<S, T>; N];

    /// The cost of a step between open points with these extras.
    fn cost(self, dir: Dir, from: u8, onto: u8) -> u32;

    /// Whether a diagonal may pass a blocked corner.
    fn cuts_corners(self) -> bool;

    /// No step costs more.
    fn dearest(self) -> u32;
}

/// For each lane of vector `i`, the lesser of its two neighbours in the line.
#[inline(always)]
fn least_beside<S: Simd, T: Cell, const N: usize>(simd: S, line: &[T::Vector<S>; N], i: usize) -> T::Vector<S> {
    let outside = T::Vector::<S>::splat(simd, T::NONE);
    let left = if i > 0 { line[i - 1] } else { outside }.slide::<{ LANES - 1 }>(line[i]);
    let right = line[i].slide::<1>(if i + 1 < N { line[i + 1] } else { outside });
    left.min(right)
}

/// The raid's: 1 straight and 2 diagonally, plus the extra of the point that is left.
#[derive(Clone, Copy)]
pub(super) struct LatticeSteps;

impl StepRule for LatticeSteps {
    type Offer<S: Simd, T: Cell> = T::Vector<S>;

    #[inline(always)]
    fn no_offer<S: Simd, T: Cell>(simd: S) -> T::Vector<S> {
        T::Vector::<S>::splat(simd, T::NONE)
    }

    #[inline(always)]
    fn relax<S: Simd, T: Cell, const N: usize>(
        self,
        simd: S,
        before: [T::Vector<S>; N],
        distances: &mut [T::Vector<S>; N],
        extras: &[u8],
    ) -> [T::Vector<S>; N] {
        let one = T::Vector::<S>::splat(simd, T::from(1));
        for i in 0..N {
            let cost = T::extras(simd, &extras[i * LANES..]).saturating_add(one);
            let straight = distances[i].min(before[i].saturating_add(cost));
            distances[i] =
                straight.min(least_beside::<S, T, N>(simd, &before, i).saturating_add(cost.saturating_add(one)));
        }
        *distances
    }

    #[inline(always)]
    fn cost(self, dir: Dir, from: u8, _: u8) -> u32 {
        dir.cost() + u32::from(from)
    }

    fn cuts_corners(self) -> bool {
        true
    }

    fn dearest(self) -> u32 {
        2 + u32::from(BLOCKED)
    }
}

/// A plain grid's: the step's length, as a whole number, times the cost of the cell that is entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GridSteps {
    pub straight: u8,
    pub diagonal: u8,
    pub cuts_corners: bool,
}

/// What a route that enters each cell of a vector would cost.
#[derive(Clone, Copy)]
pub(super) struct Entering<V> {
    straight: V,
    diagonally: V,
    /// All ones where a diagonal may not pass.
    corners: V,
}

impl StepRule for GridSteps {
    type Offer<S: Simd, T: Cell> = Entering<T::Vector<S>>;

    #[inline(always)]
    fn no_offer<S: Simd, T: Cell>(simd: S) -> Self::Offer<S, T> {
        let none = T::Vector::<S>::splat(simd, T::NONE);
        Entering { straight: none, diagonally: none, corners: none }
    }

    #[inline(always)]
    fn relax<S: Simd, T: Cell, const N: usize>(
        self,
        simd: S,
        before: [Self::Offer<S, T>; N],
        distances: &mut [T::Vector<S>; N],
        extras: &[u8],
    ) -> [Self::Offer<S, T>; N] {
        let none = T::Vector::<S>::splat(simd, T::NONE);
        let zero = T::Vector::<S>::splat(simd, T::from(0));
        let stops = T::Vector::<S>::splat(simd, if self.cuts_corners { T::from(0) } else { T::NONE });
        let mut after = before;
        let [mut blocked, mut costs, mut diagonals] = [*distances; 3];
        // A diagonal passes two corners: one in this line, beside the cell, and one in the line before, facing it.
        for i in 0..N {
            let extras = T::widened(simd, &extras[i * LANES..]);
            costs[i] = extras + T::from(1);
            blocked[i] = extras.simd_eq(T::from(BLOCKED)).select(none, zero);
            after[i].corners = blocked[i] & stops;
            diagonals[i] = before[i].diagonally | after[i].corners;
        }
        for i in 0..N {
            let straight = distances[i].min(before[i].straight | blocked[i]);
            distances[i] =
                straight.min(least_beside::<S, T, N>(simd, &diagonals, i) | (before[i].corners | blocked[i]));
            after[i].straight = distances[i].saturating_add(costs[i] * T::from(self.straight));
            after[i].diagonally = distances[i].saturating_add(costs[i] * T::from(self.diagonal));
        }
        after
    }

    #[inline(always)]
    fn cost(self, dir: Dir, _: u8, onto: u8) -> u32 {
        u32::from(if dir.is_diagonal() { self.diagonal } else { self.straight }) * (u32::from(onto) + 1)
    }

    fn cuts_corners(self) -> bool {
        self.cuts_corners
    }

    fn dearest(self) -> u32 {
        u32::from(self.diagonal) * u32::from(BLOCKED)
    }
}

/// One point of a map's extras, in rows that are `across` apart.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub extras: &'a [u8],
    pub across: usize,
    pub index: usize,
}

impl Spot<'_> {
    #[inline(always)]
    pub fn extra(self) -> u8 {
        self.extras.get(self.index).copied().unwrap_or(BLOCKED)
    }

    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.extra() != BLOCKED
    }

    /// Above the first row, the index wraps round to one that nothing has.
    #[inline(always)]
    pub fn step(self, dir: Dir) -> Self {
        let (x, y) = dir.offset();
        Self { index: self.index.wrapping_add_signed(y as isize * self.across as isize + x as isize), ..self }
    }

    #[inline(always)]
    pub fn passes_corner(self, dir: Dir) -> bool {
        dir.is_diagonal() && !(self.step(dir.turned(1)).is_open() && self.step(dir.turned(-1)).is_open())
    }

    /// Whether a step can be taken, which is the same either way.
    #[inline(always)]
    pub fn has_step(self, rule: impl StepRule, dir: Dir) -> bool {
        (rule.cuts_corners() || !self.passes_corner(dir)) && self.step(dir).is_open()
    }

    #[inline(always)]
    pub fn steps(self, rule: impl StepRule) -> Dirs {
        Dirs::matching(|dir| self.has_step(rule, dir))
    }

    #[inline(always)]
    pub fn step_cost(self, rule: impl StepRule, dir: Dir) -> Option<u32> {
        self.has_step(rule, dir).then(|| rule.cost(dir, self.extra(), self.step(dir).extra()))
    }
}
