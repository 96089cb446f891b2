package pricing_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cacheusage/cacheusage/internal/pricing"
	"github.com/cacheusage/cacheusage/internal/usage"
)

// written is a number as a person writes it: as a file's parser reads it, and exactly.
type written struct {
	float float64
	exact *big.Rat
}

// randomNumber is below the limit of a million, and has at most the 15 digits that a float64 keeps.
func randomNumber(random *rand.Rand, maxDecimals int) written {
	decimals := random.IntN(maxDecimals + 1)
	digits := min(decimals+random.IntN(7), 15)
	text := fmt.Sprintf("%de-%d", random.Int64N(int64(math.Pow10(digits))+1), decimals)
	float, _ := strconv.ParseFloat(text, 64)
	exact, _ := new(big.Rat).SetString(text)
	return written{float, exact}
}

func randomCount(random *rand.Rand) int64 {
	if random.IntN(20) == 0 {
		return usage.MaxCount
	}
	return random.Int64N(int64(math.Pow10(random.IntN(12))))
}

func product(factors ...*big.Rat) *big.Rat {
	all := big.NewRat(1, 1)
	for _, factor := range factors {
		all.Mul(all, factor)
	}
	return all
}

func TestEveryAmountIsTheExactOneRoundedOnce(t *testing.T) {
	buckets := []usage.Bucket{usage.Uncached, usage.CacheRead, usage.CacheWrite5m, usage.CacheWrite1h, usage.Output}
	for seed := range uint64(5000) {
		random := rand.New(rand.NewPCG(seed, 0))
		rateDecimals := []int{2, 6, 12}[seed%3]
		tier, discount, fee := randomNumber(random, 2), randomNumber(random, 4), randomNumber(random, rateDecimals)
		row := pricing.Model{
			Provider: "house", ID: "model", Rates: pricing.Rates{"web_search": &fee.float}, Tiers: map[string]pricing.Tier{"batch": {Multiplier: &tier.float}},
		}
		call := usage.Call{Identity: usage.Identity{Provider: "house", Request: "model"}, Start: today, Split: usage.Reported, Searches: randomCount(random)}
		tierFactor, multiplier, overrides := big.NewRat(1, 1), big.NewRat(1, 1), pricing.Overrides{}
		if random.IntN(2) == 0 {
			call.Tier, tierFactor = "batch", tier.exact
		}
		if random.IntN(2) == 0 {
			overrides.Multiplier, multiplier = pricing.NewMultiplier(discount.float), discount.exact
		}

		items := map[pricing.Item]*big.Rat{pricing.WebSearch: product(fee.exact, big.NewRat(call.Searches, 1e3))}
		total, savings := new(big.Rat).Set(items[pricing.WebSearch]), new(big.Rat)
		var inputRate *big.Rat
		for _, b := range buckets {
			rate, item := randomNumber(random, rateDecimals), pricing.Item(b)
			row.Rates[item.RateName()], call.Tokens[b] = &rate.float, randomCount(random)
			millions := product(tierFactor, big.NewRat(call.Tokens[b], 1e6))
			items[item] = product(rate.exact, millions)
			total.Add(total, items[item])
			if b == usage.Uncached {
				inputRate = rate.exact
			} else if b != usage.Output {
				savings.Add(savings, product(new(big.Rat).Sub(inputRate, rate.exact), millions))
			}
		}

		catalog, err := pricing.NewCatalog(&pricing.File{}).With(&pricing.Changes{Models: []pricing.Model{row}}, "test")
		require.NoError(t, err)
		pricer := pricing.NewPricer(catalog)
		var cost pricing.Cost
		pricer.Price(&call, pricer.Lookup(&call.Identity), &overrides, &cost)
		same := func(name string, exact *big.Rat, got float64) {
			want, _ := exact.Float64()
			require.InDelta(t, want, got, 0, "seed %d: %s", seed, name)
		}
		require.True(t, cost.Priced)
		same("total", product(total, multiplier), cost.Total)
		same("list", total, cost.AtList())
		same("savings", product(savings, multiplier), cost.Savings)
		for item, amount := range items {
			same(item.String(), product(amount, multiplier), cost.Items[item])
		}
	}
}
