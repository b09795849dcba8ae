//! The editor's tools: what a press, a drag and a release do to the layout.

use std::sync::Arc;

use crate::{
    game::scene::Place,
    lattice::{Obstacle, Tile, TileBox},
    level::{Clip, Document, Layout, Misfit, Placed, Selection, Symmetry, Turn},
    rules::{BuildingKind, Grade, Rules},
};

#[derive(Clone, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Erase,
    Brush,
    Line,
    Rectangle,
    Build(BuildingKind),
    Paste(Clip),
    /// Drags out a box to deploy in.
    Zone,
}

impl Tool {
    /// Whether it lays walls or obstacles.
    pub fn draws(&self) -> bool {
        matches!(self, Self::Brush | Self::Line | Self::Rectangle)
    }
}

/// A press that has not been released yet.
#[derive(Clone, Copy)]
struct Drag {
    from: Tile,
    to: Tile,
    /// Whether it carries the selection, and is not drawing a box.
    carries: bool,
    /// Whether it has made a change already, which its next one joins.
    has_changed: bool,
}

/// What is in hand.
#[derive(Default)]
pub(super) struct Toolbox {
    pub tool: Tool,
    pub grade: Grade,
    /// What is drawn in place of walls.
    pub obstacle: Option<Obstacle>,
    pub symmetry: Symmetry,
    pub selection: Selection,
    /// The rules by whose lists the tool names its kinds.
    rules: Option<Arc<Rules>>,
    drag: Option<Drag>,
}

/// What would be put down now, and whether it would fit.
pub(super) struct Ghost {
    pub clip: Clip,
    pub outcome: Result<Layout, Misfit>,
    /// The pieces in hand, without their mirror images.
    held: Selection,
}

impl Toolbox {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Puts down what is in hand if the document's rules have changed.
    pub fn follow_rules(&mut self, document: &Document) {
        if self.rules.replace(document.rules().clone()).is_some_and(|old| !Arc::ptr_eq(&old, document.rules())) {
            self.tool = Tool::Select;
            self.drag = None;
        }
    }

    /// Wall, rock and water, in turn.
    pub fn next_obstacle(&self) -> Option<Obstacle> {
        Obstacle::ALL.into_iter().find(|&kind| Some(kind) > self.obstacle)
    }

    /// The box being dragged out, to select with or for a zone.
    pub fn marquee(&self) -> Option<TileBox> {
        self.drag
            .filter(|drag| self.tool == Tool::Zone || (self.tool == Tool::Select && !drag.carries))
            .map(|drag| TileBox::spanning(drag.from, drag.to))
    }

    /// Puts the tool down, or if none is held, the selection.
    pub fn cancel(&mut self) {
        if self.drag.take().is_none() && std::mem::take(&mut self.tool) == Tool::Select {
            self.selection.clear();
        }
    }

    /// What the tool would put down with the pointer here.
    pub fn ghost(&self, at: Place, document: &Document) -> Option<Ghost> {
        let layout = document.layout();
        let rules = document.rules();
        let tile = at.tile();
        let from = self.drag.map_or(tile, |drag| drag.from);
        let stroke = |tiles: Vec<Tile>| match self.obstacle {
            Some(kind) => Clip { obstacles: tiles.into_iter().map(|it| (it, kind)).collect(), ..Clip::default() },
            None => Clip { walls: tiles.into_iter().map(|it| (it, self.grade)).collect(), ..Clip::default() },
        };
        // A box of tiles goes down with its middle under the pointer.
        let corner = |width: i32, height: i32| at.offset(1.0 - width as f32, 1.0 - height as f32).tile();
        let clip = match &self.tool {
            Tool::Select => {
                self.drag.filter(|drag| drag.carries && drag.from != tile)?;
                let clip = layout.copy(&self.selection).mapped(rules, |it| it.offset(tile.x - from.x, tile.y - from.y));
                let (replaced, all) = layout.with_twins(&self.selection, &clip, self.symmetry, rules);
                return Some(Ghost {
                    outcome: layout.replaced(&replaced, &all, rules),
                    clip: all,
                    held: clip.selection(),
                });
            }
            Tool::Erase | Tool::Zone => return None,
            Tool::Brush => stroke(staircase(self.drag.map_or(tile, |drag| drag.to), tile)),
            Tool::Line if (tile.x - from.x).abs() >= (tile.y - from.y).abs() => {
                stroke(staircase(from, Tile::new(tile.x, from.y)))
            }
            Tool::Line => stroke(staircase(from, Tile::new(from.x, tile.y))),
            Tool::Rectangle if self.obstacle.is_some() => stroke(TileBox::spanning(from, tile).iter().collect()),
            Tool::Rectangle => stroke(TileBox::spanning(from, tile).outline().collect()),
            &Tool::Build(kind) => Clip {
                buildings: vec![Placed::new(kind, corner(rules[kind].size, rules[kind].size), self.grade)],
                ..Clip::default()
            },
            Tool::Paste(clip) => {
                let TileBox { min, max } = clip.extent(rules)?;
                let to = corner(max.x - min.x + 1, max.y - min.y + 1);
                clip.mapped(rules, |it| it.offset(to.x - min.x, to.y - min.y))
            }
        };
        let held = clip.selection();
        let mut clip = clip.mirrored(self.symmetry, layout.size, rules);
        if self.tool.draws() {
            let mut trimmed = clip.clone();
            layout.trim_stroke(&mut trimmed, rules);
            // With nothing left, the untrimmed stroke shows why.
            if !trimmed.is_empty() {
                clip = trimmed;
            }
        }
        Some(Ghost { outcome: layout.replaced(&Selection::new(), &clip, rules), clip, held })
    }

    pub fn press(&mut self, at: Place, adds: bool, document: &mut Document) -> Result<(), Misfit> {
        let tile = at.tile();
        let under = document.layout().select(TileBox::spanning(tile, tile), document.rules());
        self.drag = Some(Drag { from: tile, to: tile, carries: !under.is_empty() && !adds, has_changed: false });
        if self.tool != Tool::Select {
            self.selection.clear();
        } else if !adds && (under.is_empty() || !under.is_subset(&self.selection)) {
            self.selection = under;
        }
        match self.tool {
            Tool::Build(_) | Tool::Paste(_) => self.put_down(at, document),
            _ => {
                self.drag_to(at, document);
                Ok(())
            }
        }
    }

    pub fn drag_to(&mut self, at: Place, document: &mut Document) {
        let (Some(drag), rules) = (self.drag, document.rules().clone()) else { return };
        match self.tool {
            Tool::Brush => _ = self.put_down(at, document),
            Tool::Erase => {
                let stroke = Clip {
                    walls: staircase(drag.to, at.tile()).into_iter().map(|it| (it, self.grade)).collect(),
                    ..Clip::default()
                };
                let mut layout = Layout::clone(document.layout());
                for area in stroke.mirrored(self.symmetry, layout.size, &rules).areas(&rules) {
                    layout.delete(&layout.select(area, &rules));
                }
                self.commit(layout, document);
            }
            _ => {}
        }
        if let Some(drag) = &mut self.drag {
            drag.to = at.tile();
        }
    }

    pub fn release(&mut self, at: Place, document: &mut Document) -> Result<(), Misfit> {
        self.drag_to(at, document);
        let outcome = match (self.marquee(), &self.tool) {
            (Some(area), Tool::Zone) => {
                let mut layout = Layout::clone(document.layout());
                let map = layout.size.tiles();
                layout.deploy.extend(area.meets(map).then(|| area.within(map)));
                self.commit(layout, document);
                Ok(())
            }
            (Some(area), _) => {
                self.selection.extend(document.layout().select(area, document.rules()));
                Ok(())
            }
            (None, Tool::Select | Tool::Line | Tool::Rectangle) if self.is_dragging() => self.put_down(at, document),
            _ => Ok(()),
        };
        self.drag = None;
        outcome
    }

    fn put_down(&mut self, at: Place, document: &mut Document) -> Result<(), Misfit> {
        let Some(Ghost { held, outcome, .. }) = self.ghost(at, document) else { return Ok(()) };
        self.commit(outcome?, document);
        if matches!(self.tool, Tool::Select | Tool::Paste(_)) {
            self.tool = Tool::Select;
            self.selection = held;
            self.drag = None;
        }
        Ok(())
    }

    fn commit(&mut self, layout: Layout, document: &mut Document) {
        let changed = document.change(layout, self.drag.is_some_and(|drag| drag.has_changed));
        if let Some(drag) = &mut self.drag {
            drag.has_changed |= changed;
        }
    }

    /// Changes what is about to be pasted, or else the selection where it stands.
    pub fn reshape(&mut self, document: &mut Document, change: impl FnOnce(Clip) -> Clip) -> Result<(), Misfit> {
        if let Tool::Paste(clip) = &mut self.tool {
            *clip = change(std::mem::take(clip));
            return Ok(());
        }
        let clip = change(document.layout().copy(&self.selection));
        let (replaced, all) = document.layout().with_twins(&self.selection, &clip, self.symmetry, document.rules());
        document.change(document.layout().replaced(&replaced, &all, document.rules())?, false);
        self.selection = clip.selection();
        Ok(())
    }

    pub fn turn(&mut self, turn: Turn, document: &mut Document) -> Result<(), Misfit> {
        let rules = document.rules().clone();
        self.reshape(document, |clip| {
            clip.extent(&rules).map_or_else(Clip::default, |area| clip.turned(turn, area, &rules))
        })
    }

    /// Sets the level of what is put down next, and of the selection.
    pub fn set_grade(&mut self, grade: Grade, document: &mut Document) -> Result<(), Misfit> {
        self.grade = grade;
        self.reshape(document, |clip| clip.regraded(-4).regraded(grade.number() - 1))
    }

    /// The selection and its mirror images.
    pub fn twins(&self, document: &Document) -> Selection {
        let layout = document.layout();
        layout.with_twins(&self.selection, &layout.copy(&self.selection), self.symmetry, document.rules()).0
    }

    /// Deletes the selection and its mirror images, and returns what was selected.
    pub fn delete(&mut self, document: &mut Document) -> Clip {
        let mut layout = Layout::clone(document.layout());
        let selected = layout.copy(&self.selection);
        layout.delete(&self.twins(document));
        self.selection.clear();
        document.change(layout, false);
        selected
    }
}

/// The tiles from one to another, each sharing a side with the last, so that a quick stroke leaves no opening.
fn staircase(from: Tile, to: Tile) -> Vec<Tile> {
    let (across, down) = (to.x - from.x, to.y - from.y);
    let steps = across.abs() + down.abs();
    let tile = |step: i32| {
        let x = (2 * step * across.abs() + steps) / (2 * steps).max(1);
        from.offset(x * across.signum(), (step - x) * down.signum())
    };
    (0..=steps).map(tile).collect()
}
