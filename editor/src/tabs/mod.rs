//! Maps and prefabs in tabs. Each has a session and an editor of its own, and one pair is in front.

mod breadcrumb;
pub(crate) mod docking;
mod hidden;
mod opening;
mod verbs;

use std::mem::swap;

use dh_compiler::MapSource;
use dh_content::Barcode;
use dh_engine::{Game, Notice, Preference, Session, preferences};
use dh_world::Request;
use halcyon::Ui;

use crate::editor::Editor;
use crate::inspector::Inspector;
use crate::open_map::is_prefab;
use crate::viewport::{GAME_VIEW, tools};
pub(crate) use opening::{divert, open, open_named, return_to};
pub(crate) use verbs::{CLOSE, FEATURE, NEXT, PREVIOUS, SAVE_ALL};

preferences! {
    const PREFERENCES;
    /// How many tabs keep their scene on the graphics device. Any other builds it again when it is next shown.
    RESIDENT_SCENES: f32 = Preference::number("client.cache.residentScenes", 2.0, 1.0, 64.0);
    /// The least distance, in metres, from which a prefab is first seen in its tab.
    STAGE_OFFSET: f32 = Preference::number("client.editor.stageOffset", 3.5, 0.5, 100.0);
}

/// Tells a tab from all others, also after it has closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TabId(u64);

/// Only the editor in front has any tabs. The first is the Game View, which never closes.
#[derive(Default)]
pub(crate) struct Tabs {
    list: Vec<Tab>,
    front: usize,
    /// Counts the switches, and so gives each tab its id and the time that it was last in front.
    clock: u64,
    /// The tab that comes to the front as the next frame begins.
    wanted: Option<TabId>,
    opening: Option<opening::Opening>,
    /// The files of the tabs in which a crash has left edits, until they are open again.
    lost: Vec<String>,
}

struct Tab {
    id: TabId,
    /// What the dock calls it.
    window: String,
    source: MapSource,
    /// The tab that was in front when this prefab was opened.
    opener: Option<TabId>,
    unsaved: usize,
    /// Whether those edits would be lost with the tab. A room that runs elsewhere keeps its own.
    is_at_risk: bool,
    /// Whether it is in somebody else's room.
    is_joined: bool,
    /// Whether a Save has left it in need of a build, which it makes by itself.
    is_behind: bool,
    /// The address of the build that it stood on, to tell when it has another.
    build: usize,
    last_shown: u64,
    /// Nothing, while it is in front.
    hidden: Option<Hidden>,
}

struct Hidden {
    editor: Box<Editor>,
    session: Session,
}

impl Tab {
    fn new(id: TabId, source: MapSource) -> Self {
        Self {
            id,
            window: String::new(),
            source,
            opener: None,
            unsaved: 0,
            is_at_risk: false,
            is_joined: false,
            is_behind: false,
            build: 0,
            last_shown: id.0,
            hidden: None,
        }
    }

    fn name(&self) -> &str {
        self.source.barcode.name()
    }

    /// A map of core's is the same one whether or not its source was found in a checkout.
    fn holds(&self, source: &MapSource) -> bool {
        let pallets = self.source.pallet.as_ref().zip(source.pallet.as_ref());
        self.source.barcode == source.barcode && pallets.is_none_or(|(ours, its)| ours == its)
    }
}

impl Tabs {
    /// What the dock calls the window that shows the world.
    pub(crate) fn front_window(&self) -> &str {
        (self.list.get(self.front)).map_or(GAME_VIEW, |tab| &tab.window)
    }

    /// A lost tab is not opened again while the user `is_asked` something.
    pub(crate) fn is_busy(&self, is_asked: bool) -> bool {
        self.wanted.is_some()
            || !(is_asked || self.lost.is_empty())
            || self.opening.is_some()
            || self.list.iter().any(|tab| tab.is_behind)
            || self.hidden().any(Hidden::is_busy)
    }

    pub(crate) fn is_asking(&self) -> bool {
        self.opening.is_some()
    }

    /// Whether another tab comes to the front on the next frame.
    pub(crate) fn is_switching(&self) -> bool {
        self.wanted.is_some()
    }

    pub(crate) fn front_id(&self) -> TabId {
        (self.list.get(self.front)).map_or_else(TabId::default, |tab| tab.id)
    }

    /// Whether these are the front editor's. A hidden one has none.
    pub(crate) fn is_in_front(&self) -> bool {
        !self.list.is_empty()
    }

    /// Whether a hidden tab hosts a room, or has joined one.
    pub(crate) fn hides_a_room(&self) -> bool {
        self.hidden().any(|it| it.session.is_networked())
    }

    /// Only the front tab is taken along when an asset gets a new name, so no other may need that.
    pub(crate) fn may_rename(&self, asset: &Barcode) -> Result<(), String> {
        for tab in self.list.iter().filter(|tab| tab.hidden.is_some()) {
            let name = tab.name();
            if tab.source.barcode.is_within(asset) {
                return Err(format!("{name} is open in another tab; close that first"));
            } else if tab.is_at_risk {
                return Err(format!(
                    "the unsaved edits in {name} may use the old name; Save All first"
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn device_lost(&mut self) {
        let hidden = self.list.iter_mut().filter_map(|tab| tab.hidden.as_mut());
        hidden.for_each(|it| it.session.release());
    }

    fn hidden(&self) -> impl Iterator<Item = &Hidden> {
        self.list.iter().filter_map(|tab| tab.hidden.as_ref())
    }

    fn index_of(&self, id: TabId) -> Option<usize> {
        self.list.iter().position(|tab| tab.id == id)
    }

    fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    /// Says what the tab at `index` holds now, and names its window after that.
    fn assign(&mut self, index: usize, source: MapSource) {
        let family = if is_prefab(&source.barcode) {
            "prefab"
        } else {
            "map"
        };
        let mut window = match index {
            0 => GAME_VIEW.to_owned(),
            _ => format!("{family}:{}", source.barcode),
        };
        self.list[index].window.clear();
        // Pallets in different folders may share an id.
        while self.list.iter().any(|tab| tab.window == window) {
            window.push('\'');
        }
        (self.list[index].window, self.list[index].source) = (window, source);
    }

    /// Takes off the graphics device the scenes that were shown longest ago.
    fn keep_resident(&mut self, most: usize) {
        for index in 0..self.list.len() {
            let shown = self.list[index].last_shown;
            let is_later = |tab: &&Tab| tab.hidden.is_none() || tab.last_shown > shown;
            if self.list.iter().filter(is_later).count() >= most
                && let Some(hidden) = &mut self.list[index].hidden
            {
                hidden.session.release();
            }
        }
    }
}

/// Opens, switches and closes tabs, and keeps the hidden ones going. Call it first in a frame: it
/// may put another editor in this one's place.
pub(crate) fn begin_frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    hidden::tend(ui, editor, game);
    // An object is no place to play in, so the way out of the editor leads to the Game View's map.
    if editor.tabs.front > 0 && editor.map.is_prefab() && !game.is_editing() {
        editor.tabs.wanted.get_or_insert(editor.tabs.list[0].id);
    }
    let is_changing = editor.tabs.wanted.is_some() || editor.tabs.is_asking();
    if is_changing && editor.typing && !game.console.has_keyboard(ui) {
        // What was typed goes to the tab that it was typed in, on this last frame of its field.
        ui.clear_focus();
        ui.request_frame();
    } else {
        opening::follow(ui, editor, game);
        let wanted = editor.tabs.wanted.take();
        if let Some(index) = wanted.and_then(|id| editor.tabs.index_of(id)) {
            bring_to_front(editor, game, index);
        }
    }
    let most = game.preferences.number(&RESIDENT_SCENES) as usize;
    editor.tabs.keep_resident(most);
    if editor.map.is_prefab() {
        game.show_stage();
    }
}

/// Shows the box that is up, and asks for the frame that a wish needs.
pub(crate) fn end_frame(ui: &mut Ui, editor: &mut Editor, game: &mut Game) {
    hidden::take_stock(editor, game, editor.tabs.front);
    opening::show(ui, editor);
    let tabs = &editor.tabs;
    let has_work = tabs.hidden().any(Hidden::wants_a_frame);
    if has_work || tabs.wanted.is_some() || tabs.list.iter().any(|tab| tab.is_behind) {
        ui.request_frame();
    }
}

/// Gives a new editor its first tab.
fn begin(editor: &mut Editor) {
    if editor.tabs.list.is_empty() {
        let source = editor.map.source.clone();
        (editor.tabs.list).push(Tab::new(TabId::default(), source.clone()));
        editor.tabs.assign(0, source);
    }
}

/// Lends a tab's own editor and session to `work`, whether or not it is in front.
fn within<R>(
    (editor, game): (&mut Editor, &mut Game),
    index: usize,
    work: impl FnOnce(&mut Editor, &mut Game) -> R,
) -> R {
    match &mut editor.tabs.list[index].hidden {
        Some(Hidden { editor, session }) => game.within(session, |game| work(editor, game)),
        None => work(editor, game),
    }
}

fn bring_to_front(editor: &mut Editor, game: &mut Game, index: usize) {
    editor.to_raise = Some(GAME_VIEW);
    let Some(mut other) = editor.tabs.list[index].hidden.take() else {
        return;
    };
    let is_editing = game.is_editing() || other.editor.map.is_prefab();
    if editor.map.is_prefab() && !game.is_editing() {
        game.send(Request::Editing(true));
    }
    put_down(editor, game);
    game.resume(&mut other.session);
    trade(editor, other, index);
    if game.is_editing() != is_editing {
        game.send(Request::Editing(is_editing));
    }
}

/// Ends what is in hand, whose release the tab will not hear.
pub(crate) fn put_down(editor: &mut Editor, game: &mut Game) {
    tools::interrupt(editor, game);
    Inspector::cancel(editor, game);
    editor.viewport.navigation.let_go();
    editor.after_typing = None;
}

/// Puts `other`'s editor in front. Its session is that of the editor which leaves.
fn trade(editor: &mut Editor, mut other: Hidden, index: usize) {
    let left = &mut *other.editor;
    swap(editor, left);
    // These belong to the window, whichever tab it shows.
    swap(&mut editor.tabs, &mut left.tabs);
    swap(&mut editor.exits, &mut left.exits);
    swap(&mut editor.layout, &mut left.layout);
    swap(&mut editor.toolbox, &mut left.toolbox);
    swap(&mut editor.bar, &mut left.bar);
    swap(&mut editor.maps, &mut left.maps);
    swap(&mut editor.options, &mut left.options);
    swap(&mut editor.palette, &mut left.palette);
    swap(&mut editor.assets, &mut left.assets);
    editor.lighting.trade_pictures(&mut left.lighting);
    // But the files that are being written answer to the session that ordered them.
    swap(&mut editor.assets.files, &mut left.assets.files);
    (editor.to_raise, left.to_raise) = (Some(GAME_VIEW), None);
    editor.map.whereabouts.set(&editor.map.source);
    let now = editor.tabs.tick();
    let tabs = &mut editor.tabs;
    tabs.list[tabs.front].hidden = Some(other);
    (tabs.front, tabs.list[index].last_shown) = (index, now);
}

/// Lends each tab that `is_meant` to `work`, in order.
pub(crate) fn visit(
    editor: &mut Editor,
    game: &mut Game,
    is_meant: impl Fn(TabId) -> bool,
    mut work: impl FnMut(&mut Editor, &mut Game),
) {
    begin(editor);
    for index in 0..editor.tabs.list.len() {
        if is_meant(editor.tabs.list[index].id) {
            within((editor, game), index, &mut work);
        }
    }
}

/// The editors of the tabs that have joined nobody's room, in order.
pub(crate) fn in_own_rooms(editor: &Editor) -> impl Iterator<Item = &Editor> {
    let tabs = editor.tabs.list.iter().filter(|tab| !tab.is_joined);
    tabs.map(move |tab| tab.hidden.as_ref().map_or(editor, |it| &*it.editor))
}

/// Whether a tab has edits to save. If something stands in the way, it says so by the tab's name.
pub(crate) fn may_save(editor: &Editor, game: &mut Game) -> bool {
    if game.scene().unsaved_count() == 0 {
        return false;
    }
    let Some(obstacle) = (crate::actions::file::SAVE.obstacle)(editor, game) else {
        return true;
    };
    let (name, why) = (editor.map.source.barcode.name(), obstacle.reason());
    game.notify(Notice::Refusal, format!("{name} was not saved: {why}"));
    false
}

/// Closes a tab whose work is saved or given up. The tab that was shown last takes a front one's place.
pub(crate) fn remove(editor: &mut Editor, game: &mut Game, id: TabId) {
    let tabs = &editor.tabs;
    let Some(index) = tabs.index_of(id) else {
        return;
    };
    let others = (0..tabs.list.len()).filter(|&other| other != index);
    let next = others.max_by_key(|&other| tabs.list[other].last_shown);
    if let Some(next) = next.filter(|_| tabs.front == index) {
        bring_to_front(editor, game, next);
    }
    let tabs = &mut editor.tabs;
    let closed = tabs.list.remove(index);
    tabs.front -= usize::from(index < tabs.front);
    for tab in (tabs.list.iter_mut()).filter(|tab| tab.opener == Some(closed.id)) {
        tab.opener = closed.opener;
    }
    if let Some(mut hidden) = closed.hidden {
        hidden.editor.recovery.give_up();
        game.within(&mut hidden.session, |game| {
            hidden.editor.lighting.switched(game)
        });
    }
}
