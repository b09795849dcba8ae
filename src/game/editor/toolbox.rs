//! The editor's tools: what a press, a drag and a release do to the layout.

use crate::{
    game::scene::Place,
    lattice::{Tile, TileBox},
    level::{Clip, Document, Layout, Misfit, Placed, Selection, Symmetry, Turn},
    rules::{BuildingKind, Grade},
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
    pub symmetry: Symmetry,
    pub selection: Selection,
    clipboard: Clip,
    drag: Option<Drag>,
}

/// What would be put down now, and whether it would fit.
pub(super) struct Ghost {
    pub clip: Clip,
    pub outcome: Result<Layout, Misfit>,
}

impl Toolbox {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// The box being dragged out to select with.
    pub fn marquee(&self) -> Option<TileBox> {
        self.drag
            .filter(|drag| self.tool == Tool::Select && !drag.carries)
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
        let walls = |tiles: Vec<Tile>| Clip {
            buildings: Vec::new(),
            walls: tiles.into_iter().map(|it| (it, self.grade)).collect(),
        };
        // A box of tiles goes down with its middle under the pointer.
        let corner = |width: i32, height: i32| at.offset(1.0 - width as f32, 1.0 - height as f32).tile();
        let clip = match &self.tool {
            Tool::Select => {
                self.drag.filter(|drag| drag.carries && drag.from != tile)?;
                let clip = layout.copy(&self.selection).mapped(rules, |it| it.offset(tile.x - from.x, tile.y - from.y));
                return Some(Ghost { outcome: layout.replaced(&self.selection, &clip, rules), clip });
            }
            Tool::Erase => return None,
            Tool::Brush => walls(staircase(self.drag.map_or(tile, |drag| drag.to), tile)),
            Tool::Line if (tile.x - from.x).abs() >= (tile.y - from.y).abs() => {
                walls(staircase(from, Tile::new(tile.x, from.y)))
            }
            Tool::Line => walls(staircase(from, Tile::new(from.x, tile.y))),
            Tool::Rectangle => walls(TileBox::spanning(from, tile).outline().collect()),
            &Tool::Build(kind) => Clip {
                buildings: vec![Placed::new(kind, corner(rules[kind].size, rules[kind].size), self.grade)],
                walls: Vec::new(),
            },
            Tool::Paste(clip) => {
                let TileBox { min, max } = clip.extent(rules)?;
                let to = corner(max.x - min.x + 1, max.y - min.y + 1);
                clip.mapped(rules, |it| it.offset(to.x - min.x, to.y - min.y))
            }
        };
        let mut clip = clip.mirrored(self.symmetry, layout.size, rules);
        if matches!(self.tool, Tool::Brush | Tool::Line | Tool::Rectangle) {
            let mut trimmed = clip.clone();
            layout.trim_walls(&mut trimmed, rules);
            // With nothing left, the untrimmed stroke shows why.
            if !trimmed.is_empty() {
                clip = trimmed;
            }
        }
        Some(Ghost { outcome: layout.replaced(&Selection::new(), &clip, rules), clip })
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
                    buildings: Vec::new(),
                    walls: staircase(drag.to, at.tile()).into_iter().map(|it| (it, self.grade)).collect(),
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
        let Some(Ghost { clip, outcome }) = self.ghost(at, document) else { return Ok(()) };
        self.commit(outcome?, document);
        if matches!(self.tool, Tool::Select | Tool::Paste(_)) {
            self.tool = Tool::Select;
            self.selection = clip.selection();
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
        document.change(document.layout().replaced(&self.selection, &clip, document.rules())?, false);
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

    pub fn copy(&mut self, document: &Document) {
        if !self.selection.is_empty() {
            self.clipboard = document.layout().copy(&self.selection);
        }
    }

    pub fn paste(&mut self) {
        if !self.clipboard.is_empty() {
            self.tool = Tool::Paste(self.clipboard.clone());
        }
    }

    pub fn delete(&mut self, document: &mut Document) {
        let mut layout = Layout::clone(document.layout());
        layout.delete(&std::mem::take(&mut self.selection));
        document.change(layout, false);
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
