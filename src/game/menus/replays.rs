//! The list of recorded raids.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use bevy::prelude::{App, IntoScheduleConfigs, OnEnter, Res, ResMut, Resource, default, in_state};
use bevy_egui::{EguiPrimaryContextPass, egui::*};

use crate::{
    game::{
        hud::{
            Paint, RootUi, WindowTitle,
            page::{body, header},
            theme::{self, Tone},
        },
        messages::{Background, Go, Menu, Outbox, Screen},
        scene::{Art, icons},
        storage::DataFolder,
    },
    raid::Score,
    replay::Replay,
    source::{Error, Source},
};

const ROW: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    let screen = Screen::Menu(Menu::Replays);
    let list = |folder: Res<DataFolder>, mut list: ResMut<ReplayList>| {
        *list = ReplayList { paths: folder.replays(), ..default() }
    };
    app.init_resource::<ReplayList>()
        .add_systems(OnEnter(screen), list)
        .add_systems(EguiPrimaryContextPass, show.in_set(Paint::Screen).run_if(in_state(screen)));
}

#[derive(Resource, Default)]
struct ReplayList {
    /// Newest first.
    paths: Vec<PathBuf>,
    /// How each ended, or `None` if it does not load. It is found by running the raid, once its row is in view.
    scores: HashMap<PathBuf, Arc<OnceLock<Option<Score>>>>,
    /// The one that the player is being asked about deleting.
    doomed: Option<PathBuf>,
}

impl ReplayList {
    fn score(&mut self, path: &Path, background: &Background) -> Option<Option<Score>> {
        let start = |path: &PathBuf| {
            let score = Arc::new(OnceLock::new());
            let (wanted, path) = (Arc::downgrade(&score), path.clone());
            background.spawn(move |background| {
                if let Some(score) = wanted.upgrade() {
                    score
                        .get_or_init(|| Some(Replay::parse(&Source::read(&path).ok()?).ok()?.verify().ok()?.0.score()));
                    background.wake();
                }
            });
            score
        };
        self.scores.entry(path.into()).or_insert_with_key(start).get().copied()
    }

    fn row(&mut self, ui: &mut Ui, path: &Path, art: &mut Art, background: &Background, outbox: &mut Outbox) {
        let (level, time) = describe(&path.file_name().unwrap_or_default().to_string_lossy());
        let row = Button::new(RichText::new(level).size(16.0)).right_text(RichText::new(time).color(theme::FAINT));
        let row = ui.add_sized([ui.available_width() - 50.0, ROW], row);
        let at = row.rect.right_center() - vec2(170.0, 0.0);
        let write = |text: String, colour| {
            ui.painter().text(at, Align2::RIGHT_CENTER, text, FontId::proportional(16.0), colour)
        };
        match self.score(path, background) {
            None => {}
            Some(None) => _ = write("Has errors".into(), theme::BAD),
            Some(Some(score)) => {
                write(format!("{}%", score.destruction()), theme::GOLD);
                icons::stars(ui.painter(), art, at - vec2(92.0, 0.0), 22.0, score.stars().into());
            }
        }
        if row.clicked() {
            outbox.go(Go::Open(path.into()));
        }
        if icons::icon_button(ui, art, "trash", Tone::Plain, "Delete") {
            self.doomed = Some(path.into());
        }
    }

    fn confirm(&mut self, ctx: &Context, outbox: &mut Outbox) {
        let Some(path) = self.doomed.clone() else { return };
        let (level, time) = describe(&path.file_name().unwrap_or_default().to_string_lossy());
        let Some(is_sure) = theme::confirm(ctx, "Delete this replay?", &format!("{level}  {time}"), "Delete") else {
            return;
        };
        self.doomed = None;
        match is_sure.then(|| std::fs::remove_file(&path)) {
            Some(Ok(())) => self.paths.retain(|other| *other != path),
            Some(Err(cause)) => outbox.error(Error::io("delete", &path, &cause)),
            None => {}
        }
    }
}

fn show(
    mut ui: ResMut<RootUi>,
    mut list: ResMut<ReplayList>,
    background: Res<Background>,
    mut art: ResMut<Art>,
    mut title: ResMut<WindowTitle>,
    mut outbox: Outbox,
) {
    header(&mut ui, &mut title, &mut outbox, "Replays");
    body(&mut ui, |ui| {
        ui.vertical_centered(|ui| {
            let Some(folder) = list.paths.first().and_then(|first| first.parent()) else {
                ui.heading("Every raid that you play is recorded here.");
                return;
            };
            ui.weak(format!("Kept in {}", folder.display()));
            ui.set_max_width(ui.available_width().min(760.0));
            ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, list.paths.len(), |ui, rows| {
                for place in rows {
                    let path = list.paths[place].clone();
                    ui.horizontal(|ui| list.row(ui, &path, &mut art, &background, &mut outbox));
                }
            });
        });
    });
    list.confirm(ui.ctx(), &mut outbox);
}

/// The level and the time in a name like `2027-01-02_134500_First-raid.replay.ron`.
fn describe(file: &str) -> (String, String) {
    let stem = file.split('.').next().unwrap_or(file);
    let dated = stem
        .split_at_checked(18)
        .and_then(|(time, level)| Some((jiff::civil::DateTime::strptime("%Y-%m-%d_%H%M%S_", time).ok()?, level)));
    dated.map_or((stem.into(), String::new()), |(time, level)| {
        (level.replace('-', " "), time.strftime("%-d %b %Y, %H:%M").to_string())
    })
}
