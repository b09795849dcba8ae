//! Choosing a level of a campaign.

use std::sync::Arc;

use bevy::prelude::{App, IntoScheduleConfigs, OnEnter, PreUpdate, Res, ResMut, Resource, in_state};
use bevy_egui::{EguiPrimaryContextPass, egui::*};

use crate::{
    game::{
        hud::{
            Paint, RootUi, WindowTitle,
            page::{body, header},
            theme,
        },
        messages::{Go, LevelChoice, Menu, Navigation, Outbox, RaidRequest, Screen, Trip},
        scene::{Art, Exhibit, icons},
        storage::SavedProgress,
    },
    level::{Campaign, Level, MAX_TITLE, RuleBook, campaign::Entry},
    progress::Feat,
    source::{Error, shown},
};

const GAP: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    let screen = Screen::Menu(Menu::Levels);
    app.insert_resource(Shelf::of(Arc::new(Campaign::shipped())))
        .add_systems(PreUpdate, open.in_set(Navigation::Load))
        .add_systems(OnEnter(screen), |mut shelf: ResMut<Shelf>| *shelf = Shelf::of(shelf.campaign.clone()))
        .add_systems(EguiPrimaryContextPass, show.in_set(Paint::Screen).run_if(in_state(screen)));
}

/// The campaign that was last opened or played. A level is parsed only once its card is in view.
#[derive(Resource)]
struct Shelf {
    campaign: Arc<Campaign>,
    book: RuleBook,
    /// Each chapter's title and first level; empty until the menu is first drawn.
    chapters: Vec<(String, usize)>,
    exhibits: Vec<Option<Result<Exhibit, Error>>>,
}

impl Shelf {
    fn of(campaign: Arc<Campaign>) -> Self {
        let exhibits = campaign.levels.iter().map(|_| None).collect();
        Self { campaign, book: RuleBook::default(), chapters: Vec::new(), exhibits }
    }

    fn find_chapters(&mut self) {
        let chapter = |(place, entry): (usize, &Entry)| {
            let title =
                entry.read().ok().and_then(|source| source.peek("chapter")).map(|(title, _)| shown(&title, MAX_TITLE));
            title.filter(|title| !title.is_empty()).or((place == 0).then(String::new)).map(|title| (title, place))
        };
        self.chapters = self.campaign.levels.iter().enumerate().filter_map(chapter).collect();
    }

    fn exhibit(&mut self, ctx: &Context, place: usize) -> &Result<Exhibit, Error> {
        self.exhibits[place].get_or_insert_with(|| {
            Ok(Exhibit::new(ctx, Level::parse(&self.campaign.levels[place].read()?, &self.book)?))
        })
    }
}

fn open(mut trip: ResMut<Trip>, mut shelf: ResMut<Shelf>) {
    match &trip.to {
        Some(Go::Campaign(campaign)) => {
            *shelf = Shelf::of(campaign.clone());
            trip.outcome = Some(Ok(Screen::Menu(Menu::Levels)));
        }
        Some(Go::Play(RaidRequest { level: LevelChoice::Campaign(campaign, _), .. })) => {
            *shelf = Shelf::of(campaign.clone())
        }
        _ => {}
    }
}

fn show(
    mut ui: ResMut<RootUi>,
    progress: Res<SavedProgress>,
    mut art: ResMut<Art>,
    mut title: ResMut<WindowTitle>,
    mut outbox: Outbox,
    mut shelf: ResMut<Shelf>,
) {
    let is_just_opened = shelf.chapters.is_empty();
    if is_just_opened {
        shelf.find_chapters();
    }
    let campaign = shelf.campaign.clone();
    let total: usize = campaign.levels.iter().map(|it| usize::from(progress.stars(&it.key))).sum();
    let next = campaign.levels.iter().position(|it| progress.stars(&it.key) == 0);
    let bar = header(&mut ui, &mut title, &mut outbox, &campaign.title);
    let tally = format!("{total} of {}", 3 * campaign.levels.len());
    let tally = theme::outlined(
        ui.painter(),
        bar.right_center() - vec2(20.0, 0.0),
        Align2::RIGHT_CENTER,
        &tally,
        22.0,
        theme::TEXT,
    );
    art.icon(ui.painter(), "star", tally.left_center() - vec2(22.0, 0.0), 32.0);
    title.0 = format!("{}: {total} stars", campaign.title);

    let mut card = |ui: &mut Ui, shelf: &mut Shelf, place: usize, width: f32| {
        let (rect, response) = ui.allocate_exact_size(vec2(width, width * 0.6 + 56.0), Sense::click());
        if is_just_opened && next == Some(place) {
            ui.scroll_to_rect_animation(rect.expand(GAP), None, style::ScrollAnimation::none());
        }
        if ui.is_rect_visible(rect) {
            let edge = match (response.hovered() || response.has_focus(), next == Some(place)) {
                (true, _) => Color32::WHITE,
                (false, true) => theme::GOLD,
                (false, false) => theme::OUTLINE,
            };
            ui.painter().rect(rect, 12.0, theme::PANEL, (3.0, edge), StrokeKind::Inside);
            let face =
                Face { number: place + 1, entry: &campaign.levels[place], exhibit: shelf.exhibit(ui.ctx(), place) };
            face.draw(ui.painter(), rect, &progress, &mut art);
            response.clone().on_hover_ui(|ui| face.describe(ui, &progress));
        }
        if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            outbox.go(Go::Play(RaidRequest::of(LevelChoice::Campaign(campaign.clone(), place))));
        }
    };
    body(&mut ui, |ui| {
        ScrollArea::vertical().id_salt(&campaign.levels[0].key).auto_shrink(false).show(ui, |ui| {
            let columns = ((ui.available_width() + GAP) / (190.0 + GAP)).clamp(1.0, 6.0) as usize;
            let width = ((ui.available_width() + GAP) / columns as f32 - GAP).max(60.0).floor();
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            let chapters = shelf.chapters.clone();
            let ends = chapters.iter().skip(1).map(|&(_, first)| first).chain([campaign.levels.len()]);
            for ((title, first), end) in chapters.iter().zip(ends) {
                if !title.is_empty() {
                    ui.label(RichText::new(title).size(20.0).color(theme::GOLD));
                }
                for row in (*first..end).step_by(columns) {
                    ui.horizontal(|ui| {
                        (row..end.min(row + columns)).for_each(|place| card(ui, &mut shelf, place, width))
                    });
                }
            }
        });
    });
}

/// What one card shows.
struct Face<'a> {
    number: usize,
    entry: &'a Entry,
    exhibit: &'a Result<Exhibit, Error>,
}

impl Face<'_> {
    fn draw(&self, painter: &Painter, card: Rect, progress: &SavedProgress, art: &mut Art) {
        let picture = card.shrink(6.0).with_max_y(card.bottom() - 56.0);
        let row = card.bottom() - 18.0;
        let feat = progress.feat(&self.entry.key);
        let title = match self.exhibit {
            Ok(exhibit) => {
                exhibit.draw(painter, picture, 1.4, art);
                icons::medals(
                    painter,
                    art,
                    pos2(card.left() + 9.0, row),
                    24.0,
                    Feat::medals(feat, exhibit.level.layout.par),
                );
                exhibit.level.title()
            }
            Err(_) => {
                painter.rect_filled(picture, 7.0, theme::WELL);
                theme::outlined(painter, picture.center(), Align2::CENTER_CENTER, "Has errors", 18.0, theme::BAD);
                shown(&self.entry.stem, MAX_TITLE)
            }
        };
        let mut name = text::LayoutJob::simple_singleline(
            format!("{}. {title}", self.number),
            FontId::proportional(15.0),
            theme::TEXT,
        );
        name.wrap = text::TextWrapping::truncate_at_width(picture.width());
        let name = painter.layout_job(name);
        painter.galley(picture.center_bottom() + vec2(-name.size().x / 2.0, 3.0), name, theme::TEXT);
        icons::stars(painter, art, pos2(card.center().x, row), 22.0, progress.stars(&self.entry.key).into());
        if let Some(feat) = feat {
            painter.text(
                pos2(card.right() - 12.0, row),
                Align2::RIGHT_CENTER,
                feat.time,
                FontId::proportional(14.0),
                theme::FAINT,
            );
        }
    }

    fn describe(&self, ui: &mut Ui, progress: &SavedProgress) {
        let layout = match self.exhibit {
            Ok(exhibit) => &exhibit.level.layout,
            Err(error) => return theme::error_text(ui, &error.to_string()),
        };
        ui.label(if layout.hint.is_empty() { shown(&self.entry.stem, MAX_TITLE) } else { shown(&layout.hint, 400) });
        let feat = progress.feat(&self.entry.key);
        let best = |figure: Option<String>| figure.map(|figure| format!(" Your best: {figure}.")).unwrap_or_default();
        if let Some(time) = layout.par.time {
            ui.weak(format!("Medal: three stars within {time}.{}", best(feat.map(|it| it.time.to_string()))));
        }
        if let Some(housing) = layout.par.housing {
            ui.weak(format!(
                "Medal: three stars with {housing} housing.{}",
                best(feat.map(|it| it.housing.to_string()))
            ));
        }
    }
}
