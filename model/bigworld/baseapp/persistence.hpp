#pragma once

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// A Base and the database (BASE-7, BASE-16 to BASE-20). All of these can run scripts.
namespace ghostsim::bigworld {

Shared<CellData> latest_cell_data(const Base& base);
void save(const BaseTurn& turn, Save::Kind kind);
/// The real has sent its properties, asked or not.
void on_cell_data(const BaseTurn& turn, const WriteToDb& answer);
void on_written(const BaseTurn& turn, const WriteEntityReply& reply);
void acknowledge_save(const BaseTurn& turn, const Save& save);
/// BASE-19: the cell entity went before it answered.
void fail_save(const BaseTurn& turn, const Save& save);
void fail_open_saves(const BaseTurn& turn);
/// BASE-20. Does nothing if a round is going on, or archiving is off.
void start_archiving(const Context& context);
void archive_next(BaseApp& app, const Context& context);

Refusal destroy_base(const BaseTurn& turn);
/// Without a callback or a write.
void discard_base(const BaseTurn& turn);
/// For a client that logs in to a Base that was destroyed (BASE-40).
void load_base(const BaseTurn& turn);
void on_loaded(const BaseTurn& turn, const LoadEntityReply& reply);

}  // namespace ghostsim::bigworld
