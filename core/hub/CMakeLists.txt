headway_library(headway_hub PUBLIC headway_base PRIVATE CURL::libcurl OpenSSL::Crypto)
headway_embed(headway_hub catalogueJson resources/catalogue.json)
headway_embed(headway_hub starterData resources/data/starter.jsonl)
