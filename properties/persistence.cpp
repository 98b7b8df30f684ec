#include <algorithm>
#include <cstdint>
#include <utility>

#include <ghostsim/properties/persistence.hpp>

namespace ghostsim::properties {

void Persistence::on(const Fact& fact, const Census& census, const Report& report) {
    if (fact.event == Event::property_copy && fact.route != place::row &&
        fact.route != place::load) {
        return;
    }
    Page* page = page_of(fact.entity, census);
    if (page == nullptr) {
        return;
    }
    if (fact.event == Event::base_route) {
        page->has_route = fact.peer != no_node;
        for (Column& column : page->columns) {
            column.known_without_cell =
                page->has_route ? 0
                                : census.definition_of(fact.entity).property(column.name)->version;
        }
    } else if (fact.event == Event::db_save) {
        on_save(*page, fact, census);
    } else if (fact.event == Event::property_copy) {
        on_copy(*page, fact, report);
    } else if (fact.event == Event::base_arrive) {
        on_base_arrival(*page, fact, report);
    } else if (fact.event == Event::db_load) {
        on_load(*page, fact, report);
    } else {
        on_save_progress(*page, fact, report);
    }
}

Persistence::Page* Persistence::page_of(EntityId entity, const Census& census) {
    if (const auto found = pages_.find(entity); found != pages_.end()) {
        return &found->second;
    }
    Page page;
    for (const DefinedProperty& defined : census.definition_of(entity).properties) {
        if (defined.is_persistent) {
            page.columns.push_back({defined.name});
        }
    }
    return page.columns.empty() ? nullptr : &(pages_[entity] = std::move(page));
}

void Persistence::on_save(Page& page, const Fact& fact, const Census& census) {
    const bool reaches_real = page.has_route || census[fact.entity].is_real_on(fact.node);
    OpenSave& save = ensure_entry(page.saves, &OpenSave::id, fact.id);
    save.versions.clear();
    for (const Column& column : page.columns) {
        const DefinedProperty& defined = *census.definition_of(fact.entity).property(column.name);
        save.versions.push_back(defined.is_on_base || reaches_real ? defined.version
                                                                   : column.known_without_cell);
    }
}

void Persistence::on_copy(Page& page, const Fact& fact, const Report& report) {
    Column* column = find_by(page.columns, &Column::name, fact.name);
    if (column == nullptr) {
        return;
    }
    (fact.route == place::row ? column->stored : column->loaded) = fact.version;
    if (column->stored < column->acknowledged) {
        report.violation(
            "overwritten", fact,
            "{} wrote version {} of {} of {} at {}, over version {}, whose save was acknowledged.",
            fact.node, fact.version, fact.name, fact.entity, fact.t, column->acknowledged);
    }
}

void Persistence::on_save_progress(Page& page, const Fact& fact, const Report& report) {
    OpenSave* save = find_by(page.saves, &OpenSave::id, fact.id);
    if (save == nullptr) {
        return;
    }
    for (std::size_t index = 0; index < page.columns.size(); ++index) {
        Column& column = page.columns[index];
        std::int64_t& version = save->versions[index];
        if (fact.event == Event::db_write) {
            version = std::max(version, column.stored);
        } else if (fact.event == Event::db_ack && column.stored < version) {
            report.violation(
                "not-stored", fact,
                "Save {} of {} was acknowledged at {}, but the row lacks version {} of {}.",
                fact.id, fact.entity, fact.t, version, column.name);
        } else if (fact.event == Event::db_ack) {
            column.acknowledged = std::max(column.acknowledged, version);
        }
    }
    if (fact.event != Event::db_write) {
        erase_entry(page.saves, *save);
    }
}

void Persistence::on_base_arrival(Page& page, const Fact& fact, const Report& report) {
    if (fact.name == reason::restore) {
        on_load(page, fact, report);
    }
    if (fact.name != reason::offload) {
        page.has_route = false;
        for (Column& column : page.columns) {
            column.known_without_cell = 0;
        }
    }
}

void Persistence::on_load(Page& page, const Fact& fact, const Report& report) {
    for (Column& column : page.columns) {
        if (std::exchange(column.loaded, no_version) < column.acknowledged) {
            report.violation(
                "lost", fact,
                "{} was {} at {} without version {} of {}, whose save was acknowledged.",
                fact.entity, std::string_view(fact.event == Event::db_load ? "loaded" : "restored"),
                fact.t, column.acknowledged, column.name);
        }
    }
}

}  // namespace ghostsim::properties
