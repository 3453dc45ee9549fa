//! A graph of nodes and edges: the way that an article goes to print.

use halcyon::{Graph, GraphEdge, GraphItem, GraphNode, GraphSource, GraphState, Label, Ui, Vec2};

struct Flow {
    steps: Vec<(String, Vec2)>,
    ways: Vec<(usize, usize)>,
}

impl GraphSource for Flow {
    fn node_count(&self) -> usize {
        self.steps.len()
    }

    fn node(&self, index: usize) -> GraphNode<'_> {
        GraphNode::new(&self.steps[index].0, self.steps[index].1)
    }

    fn edge_count(&self) -> usize {
        self.ways.len()
    }

    fn edge(&self, index: usize) -> GraphEdge {
        GraphEdge::new(self.ways[index].0, self.ways[index].1)
    }
}

pub(super) struct Page {
    flow: Flow,
    state: GraphState,
}

impl Default for Page {
    fn default() -> Self {
        let steps = [
            ("Draft", 0.0, 0.0),
            ("Review", 240.0, 0.0),
            ("Print", 480.0, -80.0),
            ("Shelve", 360.0, 140.0),
        ];
        let flow = Flow {
            steps: (steps.map(|(name, x, y)| (name.to_owned(), Vec2::new(x, y)))).into(),
            ways: vec![(0, 0), (0, 1), (1, 0), (1, 2), (1, 3), (3, 0)],
        };
        let state = GraphState::default();
        Self { flow, state }
    }
}

impl Page {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let hint = "Drag a node, its port or empty space. Alt pans, the wheel zooms, A frames all.";
        ui.add(Label::new(hint).dim());
        let graph = ui.add(Graph::new("Flow", &self.flow, &mut self.state));
        if let Some(offset) = graph.moved.committed() {
            (self.state.selected_nodes()).for_each(|node| self.flow.steps[node].1 += offset);
        }
        self.flow.ways.extend(graph.connected);
        if graph.deleted {
            self.delete();
        }
        graph.context_menu(ui, |ui| self.menu(ui));
    }

    fn menu(&mut self, ui: &mut Ui) {
        if let [GraphItem::Node(node)] = *self.state.selection()
            && ui.menu_item("Connect").clicked()
        {
            self.state.connect_from(node);
        }
        if self.state.selection().is_empty() {
            if ui.menu_item("New Step").clicked() {
                let name = format!("Step {}", self.flow.steps.len() + 1);
                self.flow.steps.push((name, self.state.point()));
            }
        } else if ui.menu_item("Delete").clicked() {
            self.delete();
        }
    }

    /// Backwards, the edges go first, and no item loses its place before its turn.
    fn delete(&mut self) {
        let Flow { steps, ways } = &mut self.flow;
        for &item in self.state.selection().iter().rev() {
            match item {
                GraphItem::Edge(edge) => drop(ways.remove(edge)),
                GraphItem::Node(node) => {
                    steps.remove(node);
                    ways.retain(|&(from, to)| from != node && to != node);
                    let ends = ways.iter_mut().flat_map(|(from, to)| [from, to]);
                    ends.for_each(|end| *end -= usize::from(*end > node));
                }
            }
        }
        self.state.select([]);
    }
}
