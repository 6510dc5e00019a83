set(CMAKE_AUTOMOC ON)
headway_library(headway_widgets
    PUBLIC headway_sessions Qt6::Widgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
    PRIVATE Qt6::Svg)
headway_embed(headway_widgets exampleSession sessions/examples/starter.headway)
headway_embed(headway_widgets embeddingsExample sessions/examples/embeddings.headway)
