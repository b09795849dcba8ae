//! Rasterises drawings as they are needed, at about the size shown, into shared textures.

use std::{
    hash::Hash,
    sync::Arc,
    time::{Duration, Instant},
};

use bevy::platform::collections::HashMap;
use bevy_egui::egui::{Color32, ColorImage, Context, Rect, TextureHandle, TextureId, TextureOptions, Vec2, pos2, vec2};
use resvg::usvg::Tree;
use tiny_skia::{Pixmap, Transform};

use crate::game::hud::theme::veil;

/// A page is uploaded whole whenever it gains a sprite, so pages are kept small.
const PAGE: i32 = 1_024;
const LARGEST_SPRITE: f32 = 2_000.0;
/// With more pixels than this in all pages, the atlas starts afresh.
const MOST_PIXELS: usize = 24 << 20;
/// After rasterising for this long in one frame, a sprite makes do with a size that it already has.
const BUDGET: Duration = Duration::from_millis(8);

/// A parsed pose.
pub struct Drawing {
    tree: Tree,
    /// Where the tree's top left is, in the art's own pixels from the anchor.
    origin: Vec2,
    /// The art's own pixels in one of the tree's.
    unit: f32,
    /// What it covers, in the art's own pixels from the anchor.
    bounds: Rect,
}

impl Drawing {
    /// `None` if it shows nothing. `width` is that of the whole picture, in its own pixels.
    pub fn new(tree: Tree, origin: Vec2, width: f32) -> Option<Self> {
        let (unit, ink) = (width / tree.size().width(), tree.root().abs_layer_bounding_box()?);
        let whole = Rect::from_min_size(pos2(0.0, 0.0), vec2(tree.size().width(), tree.size().height()));
        let bounds = Rect::from_x_y_ranges(ink.left()..=ink.right(), ink.top()..=ink.bottom()).intersect(whole);
        let bounds = (bounds * unit).translate(origin);
        (tree.root().has_children() && bounds.is_positive() && bounds.is_finite()).then_some(Self {
            tree,
            origin,
            unit,
            bounds,
        })
    }

    /// Its pixels, with a clear one all round, and what they cover.
    fn rasterise(&self, pixels: f32) -> Option<(ColorImage, Rect)> {
        let pixels = pixels.min(LARGEST_SPRITE / self.bounds.size().max_elem());
        let (min, max) =
            ((self.bounds.min * pixels).floor() - Vec2::ONE, (self.bounds.max * pixels).ceil() + Vec2::ONE);
        let mut pixmap = Pixmap::new((max.x - min.x) as u32, (max.y - min.y) as u32)?;
        let (shift, scale) = (self.origin * pixels - min.to_vec2(), self.unit * pixels);
        resvg::render(
            &self.tree,
            Transform::from_scale(scale, scale).post_translate(shift.x, shift.y),
            &mut pixmap.as_mut(),
        );
        let colours = pixmap.pixels().iter().map(|pixel| match (pixel.alpha(), pixel.demultiply()) {
            (0, _) => Color32::TRANSPARENT,
            (255, it) => Color32::from_rgb(it.red(), it.green(), it.blue()),
            (alpha, it) => veil(Color32::from_rgb(it.red(), it.green(), it.blue()), f32::from(alpha) / 255.0),
        });
        Some((
            ColorImage::new([pixmap.width() as usize, pixmap.height() as usize], colours.collect()),
            Rect { min, max } / pixels,
        ))
    }
}

/// A sprite's place in a texture.
#[derive(Clone, Copy)]
pub struct Cut {
    pub texture: TextureId,
    pub uv: Rect,
    /// What it covers, in the art's own pixels from the anchor.
    pub rect: Rect,
}

pub struct Atlas<K> {
    pages: Vec<(TextureHandle, etagere::AtlasAllocator)>,
    /// By key and size step.
    cuts: HashMap<(K, i8), Option<Cut>>,
    /// The size last made of each.
    latest: HashMap<K, Option<Cut>>,
    spent: Duration,
}

impl<K> Default for Atlas<K> {
    fn default() -> Self {
        Self { pages: Vec::new(), cuts: HashMap::new(), latest: HashMap::new(), spent: Duration::ZERO }
    }
}

impl<K: Copy + Eq + Hash> Atlas<K> {
    pub fn begin_frame(&mut self) {
        self.spent = Duration::ZERO;
        if self.pages.iter().map(|(page, _)| page.size()[0] * page.size()[1]).sum::<usize>() > MOST_PIXELS {
            *self = Self::default();
        }
    }

    /// The sprite with at least `pixels` for each of its own, and fewer than one and a half times that.
    pub fn cut(
        &mut self,
        ctx: &Context,
        key: K,
        pixels: f32,
        drawing: impl FnOnce() -> Option<Arc<Drawing>>,
    ) -> Option<Cut> {
        // A float's exponent and first bit count its size in steps of 1, 1.5, 2, 3, 4, without a logarithm.
        let bits = ((pixels.clamp(0.01, 16.0).to_bits() - 1) >> 22) + 1;
        let step = bits as i8;
        if let Some(&cut) = self.cuts.get(&(key, step)) {
            return cut;
        }
        if let Some(&cut) = self.latest.get(&key).filter(|_| self.spent > BUDGET) {
            ctx.request_repaint();
            return cut;
        }
        let start = Instant::now();
        let cut = drawing()
            .and_then(|it| it.rasterise(f32::from_bits(bits << 22)))
            .map(|(image, rect)| self.store(ctx, image, rect));
        self.cuts.insert((key, step), cut);
        self.latest.insert(key, cut);
        self.spent += start.elapsed();
        cut
    }

    fn store(&mut self, ctx: &Context, image: ColorImage, rect: Rect) -> Cut {
        let wanted = etagere::size2(image.width() as i32, image.height() as i32);
        loop {
            let mut recent = self.pages.iter_mut().rev().take(3);
            if let Some((page, room)) =
                recent.find_map(|(page, free)| Some((page, free.allocate(wanted)?.rectangle.min)))
            {
                let (corner, side) = (pos2(room.x as f32, room.y as f32), page.size()[0] as f32);
                let uv = Rect::from_min_size(corner, vec2(wanted.width as f32, wanted.height as f32)) / side;
                page.set_partial([room.x as usize, room.y as usize], image, TextureOptions::LINEAR);
                return Cut { texture: page.id(), uv, rect };
            }
            let side = if wanted.width.max(wanted.height) > PAGE { 2 * PAGE } else { PAGE };
            let blank = ColorImage::filled([side as usize; 2], Color32::TRANSPARENT);
            let free = etagere::AtlasAllocator::new(etagere::size2(side, side));
            self.pages.push((ctx.load_texture("art", blank, TextureOptions::LINEAR), free));
        }
    }
}
