//! Reads and checks an SVG picture, and picks a pose out of it. `docs/art.md` has the format.

use std::path::Path;

use resvg::usvg::{self, roxmltree};

use crate::{
    rules::{Grade, Look, Rules},
    source::{Error, Problem, Source, Span},
};

/// The colour of the trim at each level.
const TRIM: [&str; 5] = ["#b9814a", "#aab4bf", "#ffc83d", "#b06cf0", "#39e0d0"];

/// One SVG file.
pub struct ArtFile {
    source: Source,
    poses: Vec<String>,
    /// Left, top, width and height.
    pub view_box: Option<[f32; 4]>,
    /// The height from which shots leave.
    pub muzzle: f32,
}

impl ArtFile {
    /// Reads the poses of a picture that is known to draw.
    pub fn parse(source: &Source) -> Result<Self, Error> {
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let document = roxmltree::Document::parse_with_options(source.text(), options).map_err(|cause| {
            let at = source.offset_of(cause.pos().row as usize, cause.pos().col as usize);
            Error::at(source, Problem::error(at..at, format!("cannot read this as SVG: {cause}")))
        })?;
        let root = document.root_element();
        if root.tag_name().name() != "svg" {
            let message = format!("this is not SVG: it starts with <{}>, not <svg>", root.tag_name().name());
            return Err(Error::at(source, Problem::error(root.range(), message)));
        }
        if let Some(image) = root.descendants().find(refers_to_a_file) {
            let problem = Problem::error(image.range(), "art may not take in another file").help("draw it with shapes");
            return Err(Error::at(source, problem));
        }
        let poses = root.children().filter_map(|node| node.attribute("class")?.strip_prefix("pose "));
        let numbers = root.attribute("viewBox").unwrap_or_default().split([' ', ',']).filter_map(|it| it.parse().ok());
        Ok(Self {
            source: source.clone(),
            poses: poses.map(String::from).collect(),
            view_box: numbers.collect::<Vec<_>>().try_into().ok(),
            muzzle: root.attribute("data-muzzle").and_then(|it| it.parse().ok()).unwrap_or(100.0),
        })
    }

    /// Reads a user's picture, and checks that it draws something.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let file = Self::parse(&Source::read_named(path, "svg")?)?;
        let cause = match file.tree(None) {
            Ok(tree) if has_shapes(tree.root()) => return Ok(file),
            Ok(_) => "this SVG draws nothing".into(),
            Err(cause) => format!("cannot read this as SVG: {cause}"),
        };
        let start = file.source.text().find("<svg").unwrap_or(0);
        Err(Error::at(&file.source, Problem::error(start..start, cause)))
    }

    /// One pose at one level, or the pose that stands in for it.
    pub fn pose(&self, pose: &str, grade: Grade) -> Option<usvg::Tree> {
        let has = |pose: &&str| self.poses.iter().any(|it| it == pose);
        // What is drawn with the body has no stand-in, or the body would be drawn twice.
        let is_extra = pose == "ground" || pose.starts_with("aim");
        let pose = if is_extra {
            Some(pose).filter(has)?
        } else {
            [pose, "body", "front-walk0"].into_iter().find(has).unwrap_or("body")
        };
        let level = grade.number();
        let of_other_levels = (1..=5).filter(|&other| other != level).map(|other| format!(",.only{other}"));
        let hidden: String = of_other_levels.chain((level + 1..=5).map(|higher| format!(",.lv{higher}"))).collect();
        let trim = TRIM[level as usize - 1];
        self.tree(Some(format!("svg{{color:{trim}}} .pose{hidden}{{display:none}} .{pose}{{display:inline}}"))).ok()
    }

    fn tree(&self, style_sheet: Option<String>) -> Result<usvg::Tree, usvg::Error> {
        // Left to itself, usvg opens whatever path an image names, even in a picture nested as data.
        let image_href = usvg::ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), ..Default::default() };
        let options = usvg::Options { style_sheet, ..Default::default() };
        usvg::Tree::from_str(self.source.text(), &options, &usvg::Resolvers { image_href })
    }
}

fn has_shapes(group: &usvg::Group) -> bool {
    group.children().iter().any(|node| if let usvg::Node::Group(inner) = node { has_shapes(inner) } else { true })
}

fn refers_to_a_file(node: &roxmltree::Node) -> bool {
    let is_outside = |link: &str| !link.starts_with('#') && !link.starts_with("data:");
    ["image", "feImage"].contains(&node.tag_name().name())
        && node.attributes().any(|it| it.name() == "href" && is_outside(it.value().trim()))
}

/// The SVG files that rules name, each with the place where they do.
pub fn files_of(rules: &Rules) -> impl Iterator<Item = (&Path, &Span)> {
    rules.labels().filter_map(|label| match &label.art {
        Some(Look::File(path, span)) => Some((path.as_path(), span)),
        _ => None,
    })
}

/// What is wrong with each of those files. One that cannot be opened is reported where the rules name it.
pub fn check(rules: &Rules) -> Vec<Error> {
    files_of(rules)
        .filter_map(|(path, span)| Some(ArtFile::read(path).err()?.named_in(&rules.source, span.clone())))
        .collect()
}
