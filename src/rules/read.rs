//! Reads a rules file. Every figure has a range, inside which the simulation cannot overflow.

use std::ops::RangeInclusive;

use super::{extension::Extension, *};
use crate::{
    field::Prefers,
    lattice::{MAX_BUILDING_TILES, Moves, Reach},
    source::{FileKind, Node, Reader, Record, Span, fold_name},
};

pub(super) const FORMAT: u32 = 1;
pub(super) const LISTS: [&str; 4] = ["troops", "buildings", "traps", "spells"];
pub(super) const ROOT_KEYS: [&str; 7] = ["format", "extends", "walls", "troops", "buildings", "traps", "spells"];
/// The keys that every kind has.
const LABEL_KEYS: [&str; 4] = ["name", "art", "tint", "sound"];
/// The most entries in each list, so that buildings and traps together have a one-byte kind.
const MAX_KINDS: usize = 100;

const HIT_POINTS: RangeInclusive<f64> = 1.0..=1_000_000.0;
const DAMAGE: RangeInclusive<f64> = 0.0..=100_000.0;
const INTERVAL: RangeInclusive<f64> = 0.05..=60.0;
const RADIUS: RangeInclusive<f64> = 0.0..=Reach::MAX_TILES;
const SHOT_SPEED: RangeInclusive<f64> = 1.0..=1_000.0;
const FACTOR: RangeInclusive<f64> = 0.1..=10.0;
const CLASSES: [(&str, Class); 3] =
    [("defense", Class::Defense), ("resource", Class::Resource), ("other", Class::Other)];

/// A `level` from 1 to 5, which defaults to 1.
pub(crate) fn read_grade(record: &Record) -> Option<Grade> {
    record.or("level", 1, |node| node.int(1..=5)).map(Grade::clamped)
}

/// A wall cost from 1 to 200.
pub(crate) fn read_wall_cost(node: Node) -> Option<WallCost> {
    WallCost::new(node.int(WallCost::RANGE)?)
}

pub(super) fn rules(source: &Source) -> Result<Rules, Error> {
    let mut rules = match Extension::of(source)? {
        None => whole_rules(source)?,
        Some(extension) => {
            let mut rules = whole_rules(&source.with_text(&extension.text)).map_err(|error| match error {
                Error::Invalid(report) => report.traced_to(source, |span| extension.origin_of(span)).into(),
                other => other,
            })?;
            for label in rules.labels_mut() {
                if let Some(Look::File(_, span)) = &mut label.art {
                    *span = extension.origin_of(span);
                }
            }
            Rules { source: source.clone(), ..rules }
        }
    };
    if source.path().is_some() {
        rules.labels_mut().filter_map(|label| label.art.as_mut()).for_each(|art| art.anchor(source.folder()));
    }
    Ok(rules)
}

/// Reads rules that extend nothing.
fn whole_rules(source: &Source) -> Result<Rules, Error> {
    let reader = Reader::new(source);
    let rules = reader.root(FileKind::Rules, FORMAT, &ROOT_KEYS).and_then(|root| {
        let mut names = Names(Vec::new());
        let walls = root.need("walls").and_then(walls);
        let mut troops = names.entries(root.need("troops"), |node, names| troop(node, names, walls.map(|(it, _)| it)));
        let mut buildings = names.entries(root.need("buildings"), building);
        buildings.extend(names.entries(root.get("traps"), trap));
        let mut spells = names.entries(root.get("spells"), spell);
        for (troop, ability) in &mut troops {
            troop.ability = ability.is_some().then_some(SpellKind(spells.len() as u8));
            spells.extend(ability.take());
        }
        let troops = troops.into_iter().map(|(troop, _)| troop).collect();
        let (wall_hit_points, wall_cost) = walls?;
        Some(Rules {
            source: source.clone(),
            whole: source.clone(),
            wall_hit_points,
            wall_cost,
            troops,
            buildings,
            spells,
        })
    });
    Ok(reader.finish(rules)?.0)
}

/// The names given so far, folded, with their places.
struct Names(Vec<(String, Span)>);

impl Names {
    fn entries<T>(&mut self, list: Option<Node>, read: impl Fn(Node, &mut Self) -> Option<T>) -> Vec<T> {
        let entries = list.map(Node::list).unwrap_or_default();
        if let Some(extra) = entries.get(MAX_KINDS) {
            extra.fail::<()>(format!("more than the limit of {MAX_KINDS} kinds in one list"));
        }
        entries.into_iter().take(MAX_KINDS).filter_map(|entry| read(entry, self)).collect()
    }

    fn label(&mut self, record: &Record) -> Option<Label> {
        let node = record.need("name")?;
        let name = node.word()?;
        let folded: String = fold_name(&name).collect();
        if folded.is_empty() || name.chars().count() > 40 || name.contains(char::is_control) {
            return node.expected("from 1 to 40 letters");
        }
        if let Some((_, first)) = self.0.iter().find(|(known, _)| *known == folded) {
            return node
                .reject(node.problem(format!("\"{name}\" is defined twice")).related(first.clone(), "first here"));
        }
        self.0.push((folded, node.span()));
        let art = record.or("art", Look::named(&name), |node| Look::read(node).map(Some));
        let tint = record.or("tint", None, |node| Tint::read(node).map(Some));
        let sound = record.or("sound", None, |node| Sound::read(node).map(Some));
        Some(Label { art: art?, tint: tint?, sound: sound?, name })
    }
}

/// The record of a kind, which has these keys besides those of its label.
fn labelled<'a>(node: Node<'a>, keys: &[&'static str]) -> Option<Record<'a>> {
    node.record(&[&LABEL_KEYS, keys].concat())
}

fn housing(record: &Record) -> Option<u32> {
    record.or("housing", 1, |node| node.int(1..=1_000))
}

/// One number, `(level 1, level 5)` or five numbers.
fn graded(node: Node, range: RangeInclusive<f64>) -> Option<Graded<f64>> {
    let number = |node: Node| node.number(range.clone());
    match node.items().as_deref() {
        None => Some(Graded([number(node)?; 5])),
        Some(&[first, last]) => {
            let (first, last) = number(first).zip(number(last))?;
            Some(Graded([0.0, 0.25, 0.5, 0.75, 1.0].map(|part| first + (last - first) * part)))
        }
        Some(&[a, b, c, d, e]) => {
            let [a, b, c, d, e] = [a, b, c, d, e].map(number);
            Some(Graded([a?, b?, c?, d?, e?]))
        }
        Some(_) => node.expected("one number, `(level 1, level 5)` or a list of five"),
    }
}

fn need_number(record: &Record, key: &str, range: RangeInclusive<f64>) -> Option<f64> {
    record.need(key)?.number(range)
}

fn number_or(record: &Record, key: &str, default: f64, range: RangeInclusive<f64>) -> Option<f64> {
    record.or(key, default, |node| node.number(range))
}

fn graded_or(record: &Record, key: &str, default: f64, range: RangeInclusive<f64>) -> Option<Graded<f64>> {
    record.or(key, Graded([default; 5]), |node| graded(node, range))
}

fn hit_points(record: &Record) -> Option<Graded<Hp>> {
    Some(graded(record.need("hit_points")?, HIT_POINTS)?.map(Hp::new))
}

/// What one blow does, from the rate under `key`, and the time between blows.
fn blows(record: &Record, key: &str) -> Option<(Graded<Hp>, Ticks)> {
    let damage = record.need(key).and_then(|node| graded(node, DAMAGE));
    let interval = Ticks::from_seconds(number_or(record, "interval", 1.0, INTERVAL)?);
    Some((damage?.map(|rate| Hp::over(rate, interval)), interval))
}

fn hits(record: &Record) -> Option<Hits> {
    let choices = [("ground", Hits::Ground), ("air", Hits::Air), ("both", Hits::Both)];
    record.or("hits", Hits::Ground, |node| node.choice(choices.into_iter()))
}

fn walls(node: Node) -> Option<(Graded<Hp>, Graded<WallCost>)> {
    let record = node.record(&["hit_points", "cost"])?;
    let range = f64::from(*WallCost::RANGE.start())..=f64::from(*WallCost::RANGE.end());
    let cost = record.need("cost").and_then(|node| graded(node, range));
    let hit_points = hit_points(&record)?;
    Some((hit_points, cost?.map(|cost| WallCost::new(cost.round() as u8).expect("the range was checked"))))
}

/// A troop, and its ability if it has one.
fn troop(node: Node, names: &mut Names, wall_hit_points: Option<Graded<Hp>>) -> Option<(TroopRule, Option<SpellRule>)> {
    let record = labelled(
        node,
        &[
            "housing",
            "prefers",
            "moves",
            "range",
            "speed",
            "hit_points",
            "damage",
            "interval",
            "bonus",
            "splash",
            "shot",
            "shot_speed",
            "hits",
            "detour",
            "heal",
            "heal_falloff",
            "ability",
        ],
    )?;
    let label = names.label(&record);
    let housing = housing(&record);
    let classes = CLASSES.into_iter().map(|(name, class)| (name, Prefers::Class(class)));
    let preferences = [("any", Prefers::Any), ("walls", Prefers::Walls)].into_iter().chain(classes);
    let prefers = record.or("prefers", Prefers::Any, |node| node.choice(preferences));
    let ways = [("walks", Moves::Walks), ("jumps", Moves::Jumps), ("flies", Moves::Flies)];
    let moves = record.or("moves", Moves::Walks, |node| node.choice(ways.into_iter()));
    let range = need_number(&record, "range", 0.5..=Reach::MAX_TILES);
    let speed = need_number(&record, "speed", 0.1..=20.0);
    let hit_points = hit_points(&record);
    let is_healer = record.get("heal").is_some();
    let blows = blows(&record, if is_healer { "heal" } else { "damage" });
    let falloff = number_or(&record, "heal_falloff", 1.0, 0.0..=1.0);
    let hits = hits(&record);
    let shot_speed = record.or("shot_speed", None, |node| node.number(SHOT_SPEED).map(Some));
    let detour = record.or("detour", None, |node| node.number(0.5..=100.0).map(Some));
    let ability = record.or("ability", None, |node| ability(node, label.clone()?).map(Some));
    let bonus = number_or(&record, "bonus", 1.0, FACTOR);
    let splash = number_or(&record, "splash", 0.0, RADIUS);
    let shot = record.or("shot", None, |node| Missile::read(node).map(Some));
    let mut aim = Aim { prefers: prefers?, reach: Reach::tiles(range?), moves: moves? };
    let conflicts = [
        (
            "moves",
            aim.seeks_walls() && aim.moves != Moves::Walks,
            "a troop that prefers walls must walk: no wall stops any other",
        ),
        ("detour", !aim.seeks_walls(), "only a troop that prefers walls has a `detour`"),
        ("shot_speed", shot?.is_none(), "a troop needs a `shot` to have a `shot_speed`"),
        ("heal_falloff", !is_healer, "only a troop with `heal` has a `heal_falloff`"),
        ("damage", is_healer, "a troop that heals does no damage"),
        ("prefers", is_healer && aim.prefers != Prefers::Any, "a troop that heals goes for no building"),
        ("hits", is_healer && hits? != Hits::Ground, "a troop that heals looks after ground troops only"),
    ];
    if let Some((node, fault)) = conflicts.into_iter().filter(|it| it.1).find_map(|it| Some((record.get(it.0)?, it.2)))
    {
        return node.fail(fault);
    }
    if let Some(tiles) = detour? {
        aim.prefers = Prefers::WallsOrDetours(WallCost::new((2.0 * tiles).round() as u8)?);
    }
    let (blow, interval) = blows?;
    // The file has one word, `prefers: "walls"`, for both seeking a wall and blowing up at it.
    let effects = if aim.seeks_walls() {
        let all_at_once = blow.map(|it| Hp(it.0 * i64::from(Ticks::PER_SECOND) / i64::from(interval.0)));
        vec![Effect::Damage(all_at_once), Effect::Demolish(wall_hit_points?), Effect::SelfDestruct]
    } else if is_healer {
        vec![Effect::Mend { amount: blow, falloff: Percent::new(falloff?) }]
    } else {
        vec![Effect::Damage(blow)]
    };
    let weapon = Weapon {
        effects,
        interval,
        min_range: Length(0),
        range: Length::from_tiles(range?),
        splash: Length::from_tiles((splash? * 100.0).round() / 100.0),
        hits: hits?,
        shot: shot?,
        shot_speed: shot_speed?.map(Length::per_tick),
        lobbed: false,
    };
    let speed = Length::per_tick(speed?);
    let bonus = Percent::new(bonus?);
    Some((
        TroopRule {
            label: label?,
            housing: housing?,
            aim,
            speed,
            hit_points: hit_points?,
            weapon,
            bonus,
            ability: None,
        },
        ability?,
    ))
}

/// An effect, unless its figure at every level is the one that does nothing.
fn effect<T: PartialEq + Copy>(figures: Graded<T>, nothing: T, make: fn(Graded<T>) -> Effect) -> Option<Effect> {
    (figures.0 != [nothing; 5]).then(|| make(figures))
}

fn building(node: Node, names: &mut Names) -> Option<BuildingRule> {
    let record = labelled(node, &["size", "body", "class", "hit_points", "star", "holds", "weapon", "gate"])?;
    let label = names.label(&record);
    let size = record.need("size").and_then(|node| node.int(2..=MAX_BUILDING_TILES));
    let largest = size.unwrap_or(MAX_BUILDING_TILES);
    let body = record.or("body", largest, |node| node.int(2..=largest));
    let class = record.need("class").and_then(|node| node.choice(CLASSES.into_iter()));
    let hit_points = hit_points(&record);
    let star = record.or("star", false, Node::flag);
    let treasures = [("gold", Treasure::Gold), ("elixir", Treasure::Elixir)];
    let usual = (class == Some(Class::Resource)).then_some(Treasure::Gold);
    let holds = record.or("holds", usual, |node| node.choice(treasures.into_iter()).map(Some));
    let weapon = record.or("weapon", None, |node| weapon(node).map(Some));
    let gate = record.or("gate", None, |node| gate(node).map(Some));
    let structure = StructureRule {
        gate: gate?,
        body: body?,
        class: class?,
        hit_points: hit_points?,
        star: star?,
        holds: holds?,
        weapon: weapon?,
    };
    Some(BuildingRule { label: label?, size: size?, role: Role::Structure(structure) })
}

fn gate(node: Node) -> Option<GateRule> {
    let record = node.record(&["range", "interval"])?;
    let usual = GateRule::default();
    let range = number_or(&record, "range", usual.range.tiles(), 0.5..=64.0);
    let interval = number_or(&record, "interval", usual.interval.seconds(), INTERVAL);
    Some(GateRule { range: Length::from_tiles(range?), interval: Ticks::from_seconds(interval?) })
}

fn weapon(node: Node) -> Option<Weapon> {
    let keys = ["damage", "interval", "range", "min_range", "splash", "hits", "shot", "shot_speed", "lobbed"];
    let record = node.record(&keys)?;
    let blows = blows(&record, "damage");
    let hits = hits(&record);
    let range = need_number(&record, "range", 0.5..=64.0);
    let min_range = number_or(&record, "min_range", 0.0, 0.0..=range.unwrap_or(64.0));
    let splash = number_or(&record, "splash", 0.0, RADIUS);
    let shot = record.or("shot", Missile::BALL, Missile::read);
    let shot_speed = number_or(&record, "shot_speed", 16.0, SHOT_SPEED);
    let lobbed = record.or("lobbed", false, Node::flag)?;
    if lobbed && splash? == 0.0 {
        return record
            .get("lobbed")?
            .fail("a lobbed shot needs a `splash`, or it would hit only a troop that stood quite still");
    }
    Some(Weapon {
        lobbed,
        effects: vec![Effect::Damage(blows?.0)],
        interval: blows?.1,
        min_range: Length::from_tiles(min_range?),
        range: Length::from_tiles(range?),
        splash: Length::from_tiles(splash?),
        hits: hits?,
        shot: Some(shot?),
        shot_speed: Some(Length::per_tick(shot_speed?)),
    })
}

fn trap(node: Node, names: &mut Names) -> Option<BuildingRule> {
    let record = labelled(node, &["size", "trigger", "radius", "fuse", "damage", "throws", "hits"])?;
    let label = names.label(&record);
    let size = record.need("size").and_then(|node| node.int(1..=MAX_BUILDING_TILES));
    let [trigger, radius] = ["trigger", "radius"].map(|key| need_number(&record, key, RADIUS).map(Length::from_tiles));
    let fuse = number_or(&record, "fuse", 0.0, 0.0..=60.0);
    let damage = graded_or(&record, "damage", 0.0, DAMAGE);
    let throws = graded_or(&record, "throws", 0.0, 0.0..=1_000.0);
    let hits = hits(&record)?;
    let effects = [
        effect(throws?.map(|count| count.round() as u32), 0, Effect::Throw),
        effect(damage?.map(Hp::new), Hp(0), Effect::Damage),
    ];
    let trap = TrapRule {
        hits,
        trigger: trigger?,
        radius: radius?,
        fuse: Ticks::from_seconds(fuse?),
        effects: effects.into_iter().flatten().collect(),
    };
    Some(BuildingRule { label: label?, size: size?, role: Role::Trap(trap) })
}

/// The keys that a spell and an ability share.
const SPELL_FIGURES: [&str; 7] = ["radius", "duration", "speed", "damage", "heal", "strike", "freezes"];

fn spell(node: Node, names: &mut Names) -> Option<SpellRule> {
    let record = labelled(node, &[&SPELL_FIGURES[..], &["housing", "bridges_walls", "rallies"]].concat())?;
    spell_figures(&record, names.label(&record))
}

fn ability(node: Node, hero: Label) -> Option<SpellRule> {
    Some(SpellRule { is_ability: true, ..spell_figures(&node.record(&SPELL_FIGURES)?, Some(hero))? })
}

fn spell_figures(record: &Record, label: Option<Label>) -> Option<SpellRule> {
    let radius = need_number(record, "radius", RADIUS);
    let duration = record.need("duration").and_then(|node| graded(node, 0.05..=180.0));
    let [speed, damage] = ["speed", "damage"].map(|key| graded_or(record, key, 1.0, 1.0..=*FACTOR.end()));
    let [heal, strike] = ["heal", "strike"].map(|key| graded_or(record, key, 0.0, DAMAGE));
    let [bridges, rallies, freezes] =
        ["bridges_walls", "rallies", "freezes"].map(|key| record.or(key, false, Node::flag));
    let duration = duration?.map(Ticks::from_seconds);
    let effects = [
        bridges?.then_some(Effect::BridgeWalls),
        rallies?.then_some(Effect::Rally),
        effect(speed?.map(Percent::new), Percent::WHOLE, Effect::Haste),
        effect(damage?.map(Percent::new), Percent::WHOLE, Effect::Might),
        effect(heal?.map(|rate| Hp::over(rate, Ticks(1))), Hp(0), Effect::Heal),
    ];
    let impact = [effect(strike?.map(Hp::new), Hp(0), Effect::Damage), freezes?.then_some(Effect::Freeze(duration))];
    Some(SpellRule {
        housing: housing(record)?,
        label: label?,
        radius: Length::from_tiles(radius?),
        duration,
        effects: effects.into_iter().flatten().collect(),
        impact: impact.into_iter().flatten().collect(),
        is_ability: false,
    })
}
