//! Describes one element to AccessKit, from the role, label and value that tests also read.

use accesskit::{Action, Affine, Live, Node, Role as Kind, Toggled};

use super::{Number, node_id};
use crate::tree::Element;
use crate::{Id, Role, Sense, Ui};

pub(super) fn describe(ui: &Ui, element: &Element, number: Option<&Number>) -> Node {
    let mut node = Node::new(kind(element));
    let (min, max) = (element.rect.min.as_dvec2(), element.rect.max.as_dvec2());
    node.set_bounds(accesskit::Rect::new(min.x, min.y, max.x, max.y));
    for &child in &element.children {
        node.push_child(node_id(ui.tree.elements[child].id));
    }
    if element.id == Id::ROOT {
        describe_window(ui, &mut node);
    }
    match (element.role, element.label()) {
        (_, "") => {}
        // AccessKit reads plain text from the value.
        (Role::Label, text) => node.set_value(text),
        (_, label) => node.set_label(label),
    }
    match element.role {
        Role::Dialog => node.set_modal(),
        Role::Status => node.set_live(Live::Polite),
        Role::List | Role::ScrollArea => node.set_clips_children(),
        Role::Custom(name) if node.role() == Kind::Group => node.set_role_description(name),
        _ => {}
    }
    describe_value(element, &mut node);
    if let Some(number) = number {
        describe_number(number, &mut node);
    }
    if element.enabled {
        offer_actions(element, &mut node);
    } else {
        node.set_disabled();
    }
    node
}

fn describe_window(ui: &Ui, node: &mut Node) {
    node.set_role(Kind::Window);
    node.set_label(ui.title.as_str());
    node.set_transform(Affine::scale(ui.scale().into()));
    let layers = ui.tree.roots.iter();
    let layers = layers.map(|&(_, root)| ui.tree.elements[root].id);
    for layer in layers.filter(|&id| id != Id::ROOT) {
        node.push_child(node_id(layer));
    }
}

/// A few values are words for a state, and what they mean depends on the role.
fn describe_value(element: &Element, node: &mut Node) {
    let value = element.value();
    let folds = element.role == Role::Heading || matches!(element.label(), "Expand" | "Collapse");
    match (element.role, value) {
        (Role::TextInput, _) => {
            node.set_value(value);
            if !element.sense.contains(Sense::CARET) {
                node.set_read_only();
            }
        }
        (role, "selected" | "") if role.is_item() || role == Role::Tab => {
            node.set_selected(!value.is_empty())
        }
        (Role::Label, _) | (_, "") => {}
        (Role::ComboBox | Role::RadioGroup, _) => node.set_value(value),
        (_, "true" | "false") if folds => node.set_expanded(value == "true"),
        (_, "true" | "false") => node.set_toggled(Toggled::from(value == "true")),
        (_, "selected") => node.set_selected(true),
        (Role::CheckBox, "mixed") => node.set_toggled(Toggled::Mixed),
        (Role::MenuItem, reason) => node.set_description(reason),
        _ => node.set_value(value),
    }
    let percent = value.strip_suffix('%').and_then(|text| text.parse().ok());
    if let (Role::ProgressBar, Some(value)) = (element.role, percent) {
        let (range, step) = (0.0..=100.0, 1.0);
        describe_number(&Number { value, range, step }, node);
    }
}

/// What is not finite is left out: NaN would never compare as unchanged.
fn describe_number(number: &Number, node: &mut Node) {
    type Setter = fn(&mut Node, f64);
    let properties: [(f64, Setter); 4] = [
        (number.value, Node::set_numeric_value),
        (*number.range.start(), Node::set_min_numeric_value),
        (*number.range.end(), Node::set_max_numeric_value),
        (number.step, Node::set_numeric_value_step),
    ];
    for (value, set) in properties {
        if value.is_finite() {
            set(node, value);
        }
    }
}

fn offer_actions(element: &Element, node: &mut Node) {
    let senses = |sense| element.sense.contains(sense);
    let is_number = node.numeric_value().is_some() && senses(Sense::CLICK);
    let is_typed_number = senses(Sense::CARET) && element.value().parse::<f64>().is_ok();
    let steps = is_number || is_typed_number || element.role == Role::Slider;
    let offers = [
        (Action::Click, senses(Sense::CLICK)),
        (Action::ShowContextMenu, senses(Sense::CLICK)),
        (Action::Focus, senses(Sense::FOCUS)),
        (Action::Blur, senses(Sense::FOCUS)),
        (Action::SetValue, senses(Sense::CARET) || is_number),
        (Action::Increment, steps),
        (Action::Decrement, steps),
        (Action::Expand, node.is_expanded() == Some(false)),
        (Action::Collapse, node.is_expanded() == Some(true)),
        (Action::ScrollUp, senses(Sense::WHEEL)),
        (Action::ScrollDown, senses(Sense::WHEEL)),
        (Action::ScrollIntoView, true),
    ];
    for (action, offered) in offers {
        if offered {
            node.add_action(action);
        }
    }
}

fn kind(element: &Element) -> Kind {
    let is_checked = matches!(element.value(), "true" | "false");
    match element.role {
        Role::Group if element.label().is_empty() => Kind::GenericContainer,
        Role::Label => Kind::Label,
        Role::Image => Kind::Image,
        Role::Canvas => Kind::Canvas,
        Role::Button => Kind::Button,
        Role::CheckBox => Kind::CheckBox,
        Role::Switch => Kind::Switch,
        Role::RadioGroup => Kind::RadioGroup,
        Role::RadioButton => Kind::RadioButton,
        Role::ComboBox => Kind::ComboBox,
        Role::TextInput => Kind::TextInput,
        Role::Slider => Kind::Slider,
        Role::ProgressBar => Kind::ProgressIndicator,
        Role::Separator | Role::Splitter => Kind::Splitter,
        Role::MenuBar => Kind::MenuBar,
        Role::Menu => Kind::Menu,
        Role::MenuItem if is_checked => Kind::MenuItemCheckBox,
        Role::MenuItem => Kind::MenuItem,
        Role::List => Kind::ListBox,
        Role::ListItem => Kind::ListBoxOption,
        Role::ScrollArea => Kind::ScrollView,
        Role::ScrollBar => Kind::ScrollBar,
        Role::Heading if is_checked => Kind::DisclosureTriangle,
        Role::Heading => Kind::Heading,
        Role::TabList => Kind::TabList,
        Role::Tab => Kind::Tab,
        Role::Pane => Kind::Pane,
        Role::Window => Kind::Window,
        Role::TitleBar => Kind::TitleBar,
        Role::Dialog => Kind::Dialog,
        Role::Tooltip => Kind::Tooltip,
        Role::Status => Kind::Status,
        Role::Custom("tree") => Kind::Tree,
        Role::Custom("treeItem") => Kind::TreeItem,
        Role::Custom("grid") => Kind::Grid,
        Role::Custom("gridCell") => Kind::GridCell,
        Role::Custom("table") => Kind::Table,
        Role::Custom("row") => Kind::Row,
        Role::Custom("columnHeader") => Kind::ColumnHeader,
        Role::Group | Role::Custom(_) => Kind::Group,
    }
}
