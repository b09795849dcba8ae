//! Times the real window under Xvfb, and prints Markdown. `cargo bench --bench frames`

#[path = "../tests/support/desktop.rs"]
mod desktop;

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use desktop::Desktop;
use flowraid::{
    level::{Layout, Squad, generate},
    rules::{Grade, Rules, Unit},
};

/// Writes `a.ron`, a generated base, and `p.ron`, which sends its army in all round at once.
fn stage(desktop: &Desktop, side: i32, troops: u32) {
    let rules = Rules::built_in();
    let kinds = ["barbarian", "archer", "giant", "goblin"];
    let army = kinds.map(|name| Squad {
        unit: Unit::Troop(rules.troop(name).unwrap()),
        grade: Grade::ALL[1],
        count: troops / 4,
    });
    let layout = Layout { army: army.into(), ..generate(11, side, 3, &rules).unwrap().layout };
    let edge: Vec<_> = layout.size.edge().collect();
    let order = |nth: usize| {
        format!(
            "(time: 0, kind: {}, point: {}, count: {}),",
            kinds[nth % 4],
            edge[nth * edge.len() / 200],
            troops / 200
        )
    };
    desktop.write("a.ron", &layout.to_ron(&rules));
    desktop.write("p.ron", &format!("(orders: [{}])", (0..200).map(order).collect::<String>()));
}

/// The mean time of a frame and of the main thread's work in it, in milliseconds, over the next few seconds.
fn measure(desktop: &mut Desktop, meanwhile: impl FnOnce(&Desktop)) -> (f64, f64) {
    sleep(Duration::from_millis(1_200));
    let skipped = desktop.logged("frames").len() + 1;
    meanwhile(desktop);
    desktop.wait("frames", |it| it.logged("work_ms").len() >= skipped + 3);
    let [frame, work] =
        ["frame_ms", "work_ms"].map(|figure| desktop.logged(figure)[skipped..][..3].iter().sum::<f64>() / 3.0);
    (frame, work)
}

fn crowds(desktop: &mut Desktop) {
    println!("| troops | tiles | frames a second | main-thread work, ms |\n|--:|--:|--:|--:|");
    for (side, troops) in [(44, 200), (44, 10_000), (128, 10_000)] {
        stage(desktop, side, troops);
        desktop.start("play a.ron --plan p.ron", "% at");
        let (frame, work) = measure(desktop, |_| ());
        println!("| {troops} | {side} | {:.0} | {work:.1} |", 1e3 / frame);
    }
}

fn overlay(desktop: &mut Desktop) {
    println!(
        "\n| tiles | zoom | plain frame, ms | with numbers, heat map and arrows, ms | ratio |\n|--:|--:|--:|--:|--:|"
    );
    for side in [44, 256] {
        stage(desktop, side, 200);
        for steps in [0, 2, 4, 7, 12] {
            desktop.start("play a.ron --plan p.ron", "% at");
            desktop.xdotool(&format!("mousemove 640 360 {}", "key Page_Up sleep 0.2 ".repeat(steps)));
            let plain = measure(desktop, |_| ()).0;
            desktop.keys("f");
            desktop.xdotool("mousemove 1080 161 sleep 0.5 click 1 sleep 0.5 mousemove 480 300");
            let with_field = measure(desktop, |_| ()).0;
            let zoom = if steps == 12 { "closest".into() } else { format!("{:.1}", 1.4f64.powi(steps as i32)) };
            println!("| {side} | {zoom} | {plain:.1} | {with_field:.1} | {:.2} |", with_field / plain);
        }
    }
}

fn editor(desktop: &mut Desktop) {
    println!("\n| tiles | a frame of a wall stroke with the field on, ms | main-thread work, ms |\n|--:|--:|--:|");
    for side in [44, 256] {
        stage(desktop, side, 200);
        desktop.start("edit a.ron", "a.ron");
        desktop.keys("f b 5");
        let stroke: String =
            (0..500).map(|step| format!("mousemove {} {} sleep 0.01 ", 300 + step, 360 + step % 40)).collect();
        let (frame, work) =
            measure(desktop, |it| _ = it.xdotool(&format!("mousemove 300 360 mousedown 1 {stroke} mouseup 1")));
        println!("| {side} | {frame:.1} | {work:.1} |");
    }
}

fn start_and_rest(desktop: &mut Desktop) {
    let start = Instant::now();
    assert!(desktop.command("play the-citadel --screenshot s.png").status().unwrap().success());
    println!(
        "\nStarting on a full base, drawing it sharp, saving a screenshot and exiting: {:.2} s",
        start.elapsed().as_secs_f64()
    );
    desktop.start("", "Flowraid");
    let hundredths = |desktop: &Desktop| -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", desktop.pid())).unwrap();
        stat.split(' ').skip(13).take(2).map(|it| it.parse::<f64>().unwrap()).sum()
    };
    sleep(Duration::from_secs(2));
    let before = hundredths(desktop);
    sleep(Duration::from_secs(10));
    println!("The title screen at rest: {:.1}% of a core", (hundredths(desktop) - before) / 10.0);
}

fn main() {
    let (mut desktop, wanted) = (Desktop::new(), std::env::args().skip(1).find(|arg| !arg.starts_with('-')));
    let parts =
        [("crowds", crowds as fn(&mut Desktop)), ("overlay", overlay), ("editor", editor), ("start", start_and_rest)];
    parts
        .into_iter()
        .filter(|(name, _)| wanted.as_deref().is_none_or(|it| it == *name))
        .for_each(|(_, part)| part(&mut desktop));
}
