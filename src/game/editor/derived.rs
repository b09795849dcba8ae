//! What follows from the layout, worked out again after each change: ground, terrain, fields and routes.

use bevy_egui::egui::Context;

use super::Editor;
use crate::{
    field::{Aim, FieldSet, TieBreak},
    game::{
        overlay::{Overlay, Subject},
        scene::Turf,
    },
    inspect::Route,
    lattice::{Point, Terrain, WallCost},
    level::Layout,
};

/// How many routes are shown from round the edge.
const EDGE_ROUTES: usize = 48;

pub(super) struct Derived {
    revision: u64,
    pub turf: Turf,
    terrain: Terrain,
    fields: FieldSet,
    routes: Option<(Aim, Vec<Route>)>,
}

impl Editor {
    pub(super) fn derived(&mut self, ctx: &Context, wall_cost: Option<WallCost>) -> &Derived {
        let layout = self.document.layout();
        let rules = self.document.rules();
        let revision = self.document.revision();
        let old = self.derived.take_if(|derived| derived.revision != revision);
        self.derived.get_or_insert_with(|| {
            let terrain = Layout { wall_cost: wall_cost.or(layout.wall_cost), ..Layout::clone(layout) }.terrain(rules);
            let mut fields =
                old.filter(|old| old.terrain.size() == layout.size).map(|old| old.fields).unwrap_or_default();
            fields.invalidate();
            Derived {
                revision,
                turf: Turf::new(ctx, layout, &layout.deploy_zone(rules)),
                terrain,
                fields,
                routes: None,
            }
        })
    }

    /// Looks at the field on show, and if they are shown, the routes that it gives from the map's edge.
    pub(super) fn with_subject(
        &mut self,
        ctx: &Context,
        wall_cost: Option<WallCost>,
        look: impl FnOnce(&mut Overlay, &Subject, &[Route]),
    ) {
        self.derived(ctx, wall_cost);
        let layout = &**self.document.layout();
        let rules = &**self.document.rules();
        let Some((Derived { revision, terrain, fields, routes, .. }, kind)) =
            self.derived.as_mut().zip(self.overlay.troop(rules))
        else {
            return;
        };
        let aim = rules[kind].aim;
        let struck = |point: Point| Some(point.tiles()[0]);
        routes.take_if(|(made_for, _)| *made_for != aim || !self.inspector.shows_routes);
        if self.inspector.shows_routes && routes.is_none() {
            let lookup = fields.lookup(terrain, aim, Point::default(), TieBreak::default());
            let starts = layout.size.edge().step_by(layout.size.edge().count().div_ceil(EDGE_ROUTES));
            *routes = Some((aim, starts.map(|start| Route::from_point(&lookup, start, struck)).collect()));
        }
        let lookup = fields.lookup(terrain, aim, self.overlay.viewpoint(layout), TieBreak::default());
        let subject =
            Subject { lookup, layout, rules, version: *revision, struck: &struck, changed: None, chases: &[] };
        look(&mut self.overlay, &subject, routes.as_ref().map_or(&[], |(_, routes)| routes));
    }
}
