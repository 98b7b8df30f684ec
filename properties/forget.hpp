#pragma once

#include <cstddef>
#include <tuple>

#include <ghostsim/properties/books.hpp>

// Blanks what a checker's books hold under one entity's id, by way of their `fields`.

namespace ghostsim::properties {

template <class Page>
void forget_in(Ledger<EntityId, Page>& ledger, EntityId entity) {
    ledger.edit(entity) = Page();
}

template <std::size_t inline_size>
void forget_in(Few<EntityId, inline_size>& entities, EntityId entity) {
    erase_where(entities, [entity](EntityId listed) { return listed == entity; });
}

template <class Book>
void forget_in([[maybe_unused]] Book& book, [[maybe_unused]] EntityId entity) {
    if constexpr (requires { book.erase(entity); }) {
        book.erase(entity);
    } else if constexpr (requires { Book::fields(book); }) {
        std::apply([entity](auto&... field) { (forget_in(field, entity), ...); },
                   Book::fields(book));
    }
}

}  // namespace ghostsim::properties
