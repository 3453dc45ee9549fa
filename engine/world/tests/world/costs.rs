//! What the world allocates, which must not depend on the size of the map.

// Counting allocations takes a global allocator, whose trait is unsafe.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use dh_content::{Asset, Barcode, Component, Library, Pallet, PalletWriter};
use dh_world::{Cursor, Delta, PawnInput, Replica, Request, TICK};

use crate::fixtures::*;

thread_local! {
    static BYTES: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.set(BYTES.get() + layout.size());
        // SAFETY: the caller's promises are the ones that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocated(work: impl FnOnce()) -> usize {
    let before = BYTES.get();
    work();
    BYTES.get() - before
}

fn grid(count: usize) -> Vec<dh_content::Record> {
    let place = |at: usize| [(at % 100 * 2) as f32, 0.5, (at / 100 * 2) as f32];
    let boxes = (0..count).map(|at| brush(&format!("box{at}"), place(at), [1.5; 3]));
    boxes.collect()
}

#[test]
fn an_idle_frame_allocates_nothing_in_play_or_in_the_editor() {
    let mut replica = replica(yard());
    for editing in [false, true] {
        ask(&mut replica, Request::Editing(editing)).unwrap();
        let mut frames = |count: u16| {
            for frame in 0..count {
                let yaw = frame.into();
                replica.send(Request::Input(PawnInput {
                    yaw,
                    ..PawnInput::default()
                }));
                replica.update(TICK);
                assert!(replica.take_answers().is_empty() && replica.pawn().feet.is_finite());
            }
        };
        frames(30);
        assert_eq!(allocated(|| frames(100)), 0, "editing: {editing}");
    }
}

#[test]
fn an_edit_a_delete_and_their_undo_touch_as_little_in_a_large_map() {
    let [small, large] = [200, 20_000].map(|count| {
        let mut replica = replica(grid(count));
        replica.update(0.1);
        let mut cursor = Cursor::default();
        let mut round = || {
            replica.scene().changes(&mut cursor);
            for text in ["scene.transform box7 1 2 3", "scene.delete box150"] {
                let applied = say(&mut replica, text).unwrap();
                assert_eq!(replica.scene().pending_count(), 1);
                ask(&mut replica, Request::undo(&applied)).unwrap();
            }
            assert!(matches!(
                replica.scene().changes(&mut cursor),
                Delta::Some([_, _, _, _])
            ));
        };
        (0..5).map(|_| allocated(&mut round)).min().unwrap()
    });
    assert!(large <= small * 2, "{small} bytes against {large}");
}

#[test]
fn playing_builds_colliders_only_near_the_pawn() {
    let [small, large] = [2000, 20_000].map(|count| {
        let mut replica = replica(grid(count));
        replica.update(0.1);
        // Moving the pawn's floor makes it gather its surroundings again.
        let feet = replica.pawn().feet;
        say(
            &mut replica,
            &format!("scene.transform box0 {} 0.5 {}", feet.x, feet.z),
        )
        .unwrap();
        allocated(|| replica.update(0.1))
    });
    assert!(large <= small * 2, "{small} bytes against {large}");
}

#[test]
fn the_frame_that_swaps_a_build_in_allocates_the_same_for_any_size_of_map() {
    let cost = |count| {
        let (mut records, mut replica) = (grid(count), replica(grid(count)));
        records[7].properties.pose.position.y = 9.0;
        let prepared = dh_world::Prepared::revision(replica.scene().roster(), library(records));
        let request = Request::Swap(prepared.unwrap().into());
        allocated(|| drop(ask(&mut replica, request).unwrap()))
    };
    let (small, large) = (cost(100), cost(5000));
    assert!(large < small + 4096, "{small} and {large} bytes");
}

#[test]
fn a_falling_prop_builds_colliders_only_near_itself_and_at_rest_allocates_nothing() {
    let [small, large] = [2000, 20_000].map(|count| {
        let mut records = grid(count);
        records.push(crate::props::prop("crate", [0.0, 3.0, 0.0]));
        let mut replica = replica(records);
        replica.update(TICK);
        let falling = allocated(|| crate::props::wait(&mut replica, 5.0));
        assert_eq!(allocated(|| crate::props::wait(&mut replica, 0.5)), 0);
        falling
    });
    assert!(large <= small * 2, "{small} bytes against {large}");
}

#[test]
fn a_frame_is_linear_in_the_animated_rigs_of_one_placed_map() {
    let [few, many] = [10, 100].map(|count| {
        let crowd = (0..count).map(|index| {
            let mut rig = instance(&format!("rig{index}"));
            rig.properties
                .components
                .push(Component::new("dh.animator"));
            rig
        });
        let mut placed = instance("crowd");
        placed.source = Some(Barcode::new("demo", "maps/crowd.dh-map"));
        let mut writer = PalletWriter::new("demo", Vec::new());
        writer.add("maps/crowd.dh-map", Asset::Map(map(crowd.collect())));
        writer.add(barcode().path(), Asset::Map(map(vec![floor(), placed])));
        writer.add(
            "models/town.glb",
            Asset::Model(crate::animators::animated_town()),
        );
        let library = Library::new(vec![Pallet::from_bytes(writer.finish()).unwrap()]);
        let mut replica = Replica::local(barcode(), library.into()).unwrap();
        (0..30).for_each(|_| replica.update(TICK));
        let height = object(replica.scene(), "crowd/rig9/lantern").pivot().y;
        assert!((height - 0.5).abs() < 0.1, "{height}");
        // The least of a few, since the journal grows now and then.
        (0..3)
            .map(|_| allocated(|| replica.update(TICK)))
            .min()
            .unwrap()
    });
    assert!(many <= 12 * few, "{few}, and then {many}");
}

#[test]
fn an_edit_of_something_else_plans_no_garment_again() {
    let [few, many] = [1, 100].map(|count| {
        let mut records = grid(2);
        records.extend((0..count).map(|index| {
            let mut coat = instance(&format!("coat{index}"));
            (coat.properties.components).push(Component::new("dh.armatureLink"));
            coat
        }));
        let library = build(map(records), crate::animators::animated_town());
        let mut replica = Replica::local(barcode(), library).unwrap();
        ask(&mut replica, Request::Editing(true)).unwrap();
        let mut edit = |x| {
            let line = format!("scene.transform box1 {x} 0 0");
            allocated(|| drop(say(&mut replica, &line).unwrap()))
        };
        (5..10).map(&mut edit).min().unwrap()
    });
    assert!(many < few + 1000, "{few} bytes, and then {many}");
}
