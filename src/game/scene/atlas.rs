//! Rasterises drawings as they are needed, at about the size shown, into shared textures.

use std::{hash::Hash, sync::Arc};

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::default,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_egui::egui::{Color32, ColorImage, Context, Rect, TextureHandle, TextureId, TextureOptions, Vec2, pos2, vec2};
use resvg::usvg::Tree;
use tiny_skia::{Pixmap, Transform};

use crate::{
    game::hud::theme::{rgb, veil},
    rules::Tint,
};

/// A page is uploaded whole whenever it gains a sprite, so pages are kept small.
const PAGE: i32 = 1_024;
/// Just under the largest texture that egui allows.
const LARGEST_SPRITE: f32 = 2_040.0;
/// The longest side that is rasterised without waiting for another thread.
const QUICK_SIDE: f32 = 170.0;
/// With more than this in all pages, those not drawn from for [`IDLE_FRAMES`] are dropped.
const SPARE_BYTES: usize = 64 << 20;
const IDLE_FRAMES: u64 = 60;

/// A parsed pose.
pub struct Drawing {
    tree: Tree,
    /// Where the tree's top left is, in the art's own pixels from the anchor.
    origin: Vec2,
    /// The art's own pixels in one of the tree's.
    unit: f32,
    /// What it covers, in the art's own pixels from the anchor.
    bounds: Rect,
    tint: Option<Tint>,
}

impl Drawing {
    /// `None` if it shows nothing. `width` is that of the whole picture, in its own pixels.
    pub fn new(tree: Tree, origin: Vec2, width: f32, tint: Option<Tint>) -> Option<Self> {
        let unit = width / tree.size().width();
        let ink = tree.root().abs_layer_bounding_box()?;
        let whole = Rect::from_min_size(pos2(0.0, 0.0), vec2(tree.size().width(), tree.size().height()));
        let bounds = Rect::from_x_y_ranges(ink.left()..=ink.right(), ink.top()..=ink.bottom()).intersect(whole);
        let bounds = (bounds * unit).translate(origin);
        (tree.root().has_children() && bounds.is_positive() && bounds.is_finite()).then_some(Self {
            tree,
            origin,
            unit,
            bounds,
            tint,
        })
    }

    /// Its pixels, with a clear one all round, and what they cover.
    fn rasterise(&self, pixels: f32) -> Option<(ColorImage, Rect)> {
        let pixels = pixels.min(LARGEST_SPRITE / self.bounds.size().max_elem());
        let (min, max) =
            ((self.bounds.min * pixels).floor() - Vec2::ONE, (self.bounds.max * pixels).ceil() + Vec2::ONE);
        let mut pixmap = Pixmap::new((max.x - min.x) as u32, (max.y - min.y) as u32)?;
        let shift = self.origin * pixels - min.to_vec2();
        let scale = self.unit * pixels;
        resvg::render(
            &self.tree,
            Transform::from_scale(scale, scale).post_translate(shift.x, shift.y),
            &mut pixmap.as_mut(),
        );
        let colours = pixmap.pixels().iter().map(|pixel| {
            let it = pixel.demultiply();
            let colour = Color32::from_rgb(it.red(), it.green(), it.blue());
            let colour = self.tint.map_or(colour, |tint| dyed(colour, tint));
            match pixel.alpha() {
                0 => Color32::TRANSPARENT,
                255 => colour,
                alpha => veil(colour, f32::from(alpha) / 255.0),
            }
        });
        Some((
            ColorImage::new([pixmap.width() as usize, pixmap.height() as usize], colours.collect()),
            Rect { min, max } / pixels,
        ))
    }
}

/// Mid tones take the tint, while outlines stay dark and highlights light. Multiplying would turn most art muddy.
fn dyed(colour: Color32, Tint(tint): Tint) -> Color32 {
    let lightness = colour.intensity();
    let shade = if lightness < 0.55 {
        Color32::BLACK.lerp_to_gamma(rgb(tint), lightness / 0.55)
    } else {
        rgb(tint).lerp_to_gamma(Color32::WHITE, (lightness - 0.55) / 0.6)
    };
    colour.lerp_to_gamma(shade, 0.75)
}

/// A sprite's place in a texture.
#[derive(Clone, Copy)]
pub struct Cut {
    pub texture: TextureId,
    pub uv: Rect,
    /// What it covers, in the art's own pixels from the anchor.
    pub rect: Rect,
    /// Its place in [`Atlas::pages`].
    page: usize,
}

/// A size to rasterise at. A float's exponent and first bit count in steps of 1, 1.5, 2, 3, 4, with no logarithm.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step(u16);

impl Step {
    fn at_least(pixels: f32) -> Self {
        Self(((pixels.clamp(0.01, 16.0).to_bits() - 1) >> 22) as u16 + 1)
    }

    fn pixels(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 22)
    }
}

struct Page {
    texture: TextureHandle,
    /// `None` if the page is one large sprite.
    room: Option<etagere::AtlasAllocator>,
    /// The frame in which it was last drawn from.
    used: u64,
}

type Raster = Option<(ColorImage, Rect)>;

pub struct Atlas<K> {
    pages: Vec<Option<Page>>,
    cuts: HashMap<(K, Step), Option<Cut>>,
    /// The size last made of each, which stands in while another is being made.
    latest: HashMap<K, Option<Cut>>,
    pending: HashMap<(K, Step), Task<Raster>>,
    /// The sizes that were asked for in this frame and are not ready.
    wanted: HashSet<(K, Step)>,
    frame: u64,
}

impl<K> Default for Atlas<K> {
    fn default() -> Self {
        Self { pages: Vec::new(), cuts: default(), latest: default(), pending: default(), wanted: default(), frame: 0 }
    }
}

impl<K: Copy + Eq + Hash> Atlas<K> {
    /// Takes in what has been rasterised meanwhile, and lets go of what is no longer shown.
    pub fn begin_frame(&mut self, ctx: &Context) {
        // Dropping a task cancels it, so zooming through a size costs little.
        self.pending.retain(|key, _| self.wanted.contains(key));
        self.wanted.clear();
        let done: Vec<_> = self.pending.iter_mut().filter_map(|(&key, task)| Some((key, check_ready(task)?))).collect();
        for (key, raster) in done {
            self.pending.remove(&key);
            self.store(ctx, key, raster);
        }
        if self.pages.iter().flatten().map(|page| page.texture.byte_size()).sum::<usize>() > SPARE_BYTES {
            let dropped =
                self.pages.iter_mut().filter_map(|page| page.take_if(|it| it.used + IDLE_FRAMES < self.frame)).count();
            if dropped > 0 {
                let is_kept = |cut: &Option<Cut>| cut.is_none_or(|cut| self.pages[cut.page].is_some());
                self.cuts.retain(|_, cut| is_kept(cut));
                self.latest.retain(|_, cut| is_kept(cut));
            }
        }
        self.frame += 1;
    }

    /// Whether every sprite in the last frame was as sharp as it should be.
    pub fn is_sharp(&self) -> bool {
        self.wanted.is_empty()
    }

    /// The sprite with at least `pixels` for each of its own, or for a moment, while that is made, in another size.
    #[inline]
    pub fn cut(
        &mut self,
        ctx: &Context,
        key: K,
        pixels: f32,
        drawing: impl FnOnce() -> Option<Arc<Drawing>>,
    ) -> Option<Cut> {
        let step = Step::at_least(pixels);
        let cut = self.cuts.get(&(key, step)).copied().unwrap_or_else(|| self.make(ctx, key, step, drawing()))?;
        self.pages[cut.page].as_mut()?.used = self.frame;
        Some(cut)
    }

    #[cold]
    fn make(&mut self, ctx: &Context, key: K, step: Step, drawing: Option<Arc<Drawing>>) -> Option<Cut> {
        let Some(drawing) = drawing else { return self.store(ctx, (key, step), None) };
        if !self.latest.contains_key(&key) {
            // Something has to be shown now, so a size that is quick is made on the spot.
            let quick = Step::at_least(step.pixels().min(QUICK_SIDE / drawing.bounds.size().max_elem()));
            self.store(ctx, (key, quick), drawing.rasterise(quick.pixels()));
        }
        if !self.cuts.contains_key(&(key, step)) && self.wanted.insert((key, step)) {
            let rasterise = || AsyncComputeTaskPool::get().spawn(async move { drawing.rasterise(step.pixels()) });
            self.pending.entry((key, step)).or_insert_with(rasterise);
            ctx.request_repaint();
        }
        self.latest[&key]
    }

    fn store(&mut self, ctx: &Context, key: (K, Step), raster: Raster) -> Option<Cut> {
        let cut = raster.and_then(|(image, rect)| {
            let size = vec2(image.width() as f32, image.height() as f32);
            let (page, corner) = self.place(ctx, image);
            let texture = &self.pages[page].as_ref()?.texture;
            let uv = Rect::from_min_max(
                (corner / texture.size_vec2()).to_pos2(),
                ((corner + size) / texture.size_vec2()).to_pos2(),
            );
            Some(Cut { texture: texture.id(), uv, rect, page })
        });
        self.cuts.insert(key, cut);
        self.latest.insert(key.0, cut);
        cut
    }

    /// Puts pixels on a page, and gives the page and their top left on it.
    fn place(&mut self, ctx: &Context, image: ColorImage) -> (usize, Vec2) {
        let size = etagere::size2(image.width() as i32, image.height() as i32);
        if size.width.max(size.height) > PAGE / 3 {
            return (self.add_page(ctx, image, None), Vec2::ZERO);
        }
        loop {
            for (index, page) in self.pages.iter_mut().enumerate().rev() {
                let Some(Page { texture, room: Some(room), used }) = page else { continue };
                if let Some(corner) = room.allocate(size).map(|it| it.rectangle.min) {
                    texture.set_partial([corner.x as usize, corner.y as usize], image, TextureOptions::LINEAR);
                    *used = self.frame;
                    return (index, vec2(corner.x as f32, corner.y as f32));
                }
            }
            let blank = ColorImage::filled([PAGE as usize; 2], Color32::TRANSPARENT);
            self.add_page(ctx, blank, Some(etagere::AtlasAllocator::new(etagere::size2(PAGE, PAGE))));
        }
    }

    fn add_page(&mut self, ctx: &Context, image: ColorImage, room: Option<etagere::AtlasAllocator>) -> usize {
        let index = self.pages.iter().position(Option::is_none).unwrap_or(self.pages.len());
        self.pages.resize_with(self.pages.len().max(index + 1), || None);
        self.pages[index] =
            Some(Page { texture: ctx.load_texture("art", image, TextureOptions::LINEAR), room, used: self.frame });
        index
    }
}
